import DBus
import DuskBus
import DuskCore
import Posix

/// The exported `org.freedesktop.impl.portal.Settings`: the session's scheme, and every other key
/// as the desktop has it.
final class PortalBackend {
  /// Someone has asked for `color-scheme`.
  var onAsked: (BusName) -> Void = { _ in }
  /// Whether the portal takes `color-scheme` from us. Otherwise our signals would only leak.
  var isInUse = false

  private let connection: Connection
  private let gate: StartupGate
  private let forwarder: Forwarder
  private let value: () -> UInt32

  init(
    on connection: Connection, gate: StartupGate, desktop: DesktopBackends, value: @escaping () -> UInt32
  ) {
    self.connection = connection
    self.gate = gate
    self.value = value
    forwarder = Forwarder(on: connection, desktop: desktop)
    desktop.onSignal = { [unowned self] in forward($0, $1) }
    connection.export(interface, at: Endpoint.ownBackend.path)
    connection.export(status, at: Endpoint.backendStatus.path)
  }

  func announce(_ announcement: Resolver.Announcement) {
    if case .session(let state, let previous) = announcement, state.portalValue != previous?.portalValue {
      emit(.colorScheme, .uint32(state.portalValue))
    }
  }

  /// Tells apps the scheme again, when they may have heard another.
  func repeatScheme(unlessItIs heard: Value? = nil) {
    if gate.isOpen, heard != .uint32(value()) { emit(.colorScheme, .uint32(value())) }
  }

  private var interface: Interface {
    Interface(
      Endpoint.ownBackend.interface,
      methods: [
        .init("Read", in: ["namespace": "s", "key": "s"], out: ["value": "v"], handler: read),
        .init("ReadAll", in: ["namespaces": "as"], out: ["value": "a{sa{sv}}"], handler: readAll),
      ],
      properties: [.init("version", constant: .uint32(1))],
      signals: [.init("SettingChanged", ["namespace": "s", "key": "s", "value": "v"])])
  }

  private var status: Interface {
    Interface(
      Endpoint.backendStatus.interface,
      methods: [
        .init("IsInUse", out: ["in_use": "b"]) { [unowned self] call, _ in
          gate.pass(call) { [self] in call.reply(.bool(isInUse)) }
        }
      ])
  }

  private func read(_ call: Invocation, _ arguments: [Value]) {
    guard let setting = Setting(arguments: arguments) else { return }
    guard setting == .colorScheme else { return forwarder.read(setting, completion: call.answer) }
    onAsked(call.sender)
    gate.pass(call) { [self] in call.reply(.variant(.uint32(value()))) }
  }

  private func readAll(_ call: Invocation, _ arguments: [Value]) {
    let includesScheme = Setting.colorScheme.isSelected(by: arguments[0].elements)
    forwarder.readAll(
      arguments[0],
      completion: { [self] settings in
        guard includesScheme else { return call.reply(settings) }
        gate.pass(call) { [self] in call.reply(settings.setting(.colorScheme, to: .uint32(value()))) }
      }, onLate: forward)
  }

  private func forward(_ setting: Setting, _ value: Value) {
    if setting != .colorScheme { emit(setting, value) }
  }

  private func emit(_ setting: Setting, _ value: Value) {
    guard isInUse else { return }
    connection.emit(.ownBackend, "SettingChanged", setting.arguments + [.variant(value)])
  }
}

import DBus
import DuskBus
import DuskCore
import Posix

/// The exported `org.freedesktop.impl.portal.Settings`: the session's scheme, and every other key
/// as the desktop has it.
final class SettingsBackend {
  private static let echoLimit = 64
  private static let correctionDelay = Duration.milliseconds(300)

  /// Someone has asked for `color-scheme`.
  var onAsked: (BusName) -> Void = { _ in }
  /// Whether the portal takes `color-scheme` from us. Otherwise our signals would only leak.
  var isInUse: () -> Bool = { false }

  private let connection: Connection
  private let gate: StartupGate
  private let forwarder: Forwarder
  private let state: () -> State
  private var exports: [Subscription] = []
  private var correction: EventLoop.Timer?
  private var expectedEchoes: [Value] = []

  init(
    on connection: Connection, gate: StartupGate, desktop: DesktopBackends,
    state: @escaping () -> State
  ) {
    self.connection = connection
    self.gate = gate
    self.state = state
    forwarder = Forwarder(on: connection, desktop: desktop)
    desktop.onSignal = { [unowned self] in forward($0, $1) }
    exports = [
      connection.export(interface, at: Endpoint.ownBackend.path),
      connection.export(status, at: Endpoint.backendStatus.path),
    ]
  }

  func announce(_ announcement: Resolver.Announcement) {
    if case .session(let state, let previous) = announcement,
      state.portalValue != previous?.portalValue
    {
      emitScheme()
    }
  }

  /// A portal has begun to use us. Its apps may have heard another scheme before.
  func beginServing() {
    expectedEchoes = []
    if gate.isOpen { emitScheme() }
  }

  /// A portal that also keeps the desktop's backend passes that one's signals on to apps.
  func correctIfLeaked(_ heard: Value) {
    if heard == expectedEchoes.first {
      expectedEchoes.removeFirst()
      return
    }
    correction = nil
    guard gate.isOpen, heard != value else { return }
    guard state().isLeftToSystem else { return emitScheme() }
    // Most likely this is the desktop's own switch, which we are about to hear of ourselves.
    correction = connection.loop.after(Self.correctionDelay) { [unowned self] in emitScheme() }
  }

  private func emitScheme() {
    correction = nil
    guard isInUse() else { return }
    expectedEchoes = expectedEchoes.suffix(Self.echoLimit) + [value]
    emit(.colorScheme, value)
  }

  private var value: Value { .uint32(state().portalValue) }

  private var interface: Interface {
    Interface(
      Endpoint.ownBackend.interface,
      methods: [
        .init("Read", in: ["namespace": "s", "key": "s"], out: ["value": "v"]) {
          [unowned self] in read($0, $1)
        },
        .init("ReadAll", in: ["namespaces": "as"], out: ["value": "a{sa{sv}}"]) {
          [unowned self] in readAll($0, $1)
        },
      ],
      properties: [.init("version", constant: .uint32(1))],
      signals: [.init("SettingChanged", ["namespace": "s", "key": "s", "value": "v"])])
  }

  private var status: Interface {
    Interface(
      Endpoint.backendStatus.interface,
      methods: [
        .init("IsInUse", out: ["in_use": "b"]) { [unowned self] call, _ in
          gate.pass(call) { [self] in call.reply(.bool(isInUse())) }
        }
      ])
  }

  private func read(_ call: Invocation, _ arguments: [Value]) {
    guard let setting = Setting(arguments: arguments) else { return }
    guard setting == .colorScheme else { return forwarder.read(setting, completion: call.answer) }
    onAsked(call.sender)
    gate.pass(call) { [self] in call.reply(.variant(value)) }
  }

  private func readAll(_ call: Invocation, _ arguments: [Value]) {
    let includesScheme = Setting.colorScheme.isSelected(by: arguments[0].elements)
    forwarder.readAll(
      arguments[0],
      completion: { [self] settings in
        guard includesScheme else { return call.reply(settings) }
        gate.pass(call) { [self] in call.reply(settings.setting(.colorScheme, to: value)) }
      }, onLate: forward)
  }

  private func forward(_ setting: Setting, _ value: Value) {
    if setting != .colorScheme { emit(setting, value) }
  }

  private func emit(_ setting: Setting, _ value: Value) {
    guard isInUse() else { return }
    connection.emit(.ownBackend, "SettingChanged", setting.arguments(with: value))
  }
}

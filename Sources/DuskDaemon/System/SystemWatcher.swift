import DBus
import DuskBus
import DuskCore
import Posix
import Text

/// Finds the system scheme: at the portal or at the desktop's own backends, as `BackendRole` says.
final class SystemWatcher {
  private let connection: Connection
  private let backend: SettingsBackend
  private let desktop: DesktopBackends
  private let onScheme: (SystemScheme?) -> Void
  private var portal: SettingsSource?
  private var role = BackendRole.unused(portal: nil)

  /// `onScheme` gets nil when there is nothing to be learned for now.
  init(
    on connection: Connection, environment: Environment, backend: SettingsBackend,
    desktop: DesktopBackends, onScheme: @escaping (SystemScheme?) -> Void
  ) {
    self.connection = connection
    self.backend = backend
    self.desktop = desktop
    self.onScheme = onScheme
    portal = SettingsSource.portal(on: connection, environment: environment) { [unowned self] in
      handle(.portalGave($0))
    }
    portal?.onSignal = { [unowned self] setting, value in
      if setting == .colorScheme { handle(.portalSignalled(value.unwrapped)) }
    }
    portal?.onOwnerChange = { [unowned self] in
      handle(.portalChanged(portal?.owner))
      learnDesktopFromPortal()
    }
    desktop.onScheme = { [unowned self] in handle(.desktopGave($0)) }
    backend.onAsked = { [unowned self] in handle(.askedForScheme(by: $0)) }
    backend.isInUse = { [unowned self] in role.isInUse }
  }

  private func handle(_ event: BackendRole.Event) {
    switch role.handle(event) {
    case .believe(let scheme):
      onScheme(scheme)
    case .beginServing:
      backend.beginServing()
      desktop.reload()
    case .checkSignal(let value):
      backend.correctIfLeaked(value)
    case nil:
      break
    }
  }

  /// We may have been started from a tty, before there was a desktop. The portal knows which.
  private func learnDesktopFromPortal() {
    guard let owner = portal?.owner else { return }
    connection.call(.bus, "GetConnectionUnixProcessID", [.string(owner.description)]) {
      [desktop] reply in
      guard let pid = try? reply.get().first?.uint32, let text = Files.text("/proc/\(pid)/environ")
      else { return }
      desktop.desktopNames = Environment(entries: text.parts("\0"))["XDG_CURRENT_DESKTOP"]
    }
  }
}

import DBus
import DuskBus
import DuskCore
import Posix
import Text

/// Finds the system scheme: at the portal or, if the portal only echoes us, at the desktop's own
/// backends.
///
/// Which it is shows by observation. A portal chooses its backends when it starts, and we read
/// every new one. If it takes `color-scheme` from us, its question arrives before its answer.
final class SystemWatcher {
  private let backend: SettingsBackend
  private var portal: SettingsSource?
  /// The portal that has asked us.
  private var asker: BusName?

  /// `onScheme` gets nil when there is nothing to be learned for now.
  init(
    on connection: Connection, environment: Environment, backend: SettingsBackend,
    desktop: DesktopBackends,
    onScheme: @escaping (SystemScheme?) -> Void
  ) {
    self.backend = backend
    portal = SettingsSource.portal(on: connection, environment: environment) {
      [unowned self] scheme in
      guard !isEcho else { return }
      // While the portal is down, the way that worked last goes on.
      if portal?.owner != nil { backend.isInUse = false }
      onScheme(scheme)
    }
    portal?.onSignal = { [unowned self] setting, value in
      if isEcho, setting == .colorScheme { backend.portalSignalled(value.unwrapped) }
    }
    portal?.onOwnerChange = { [unowned self] in
      // We may have been started from a tty, before there was a desktop. The portal knows which.
      guard let owner = portal?.owner else { return }
      connection.call(.bus, "GetConnectionUnixProcessID", [.string(owner.description)]) { reply in
        guard let pid = try? reply.get().first?.uint32,
          let text = Files.text("/proc/\(pid)/environ")
        else { return }
        desktop.desktopNames = Environment(entries: text.parts("\0"))["XDG_CURRENT_DESKTOP"]
      }
    }
    desktop.onScheme = { if backend.isInUse { onScheme($0) } }
    backend.onAsked = { [unowned self] sender in
      guard sender == portal?.owner, sender != asker else { return }
      asker = sender
      backend.beginUse()
      desktop.reload()
    }
  }

  private var isEcho: Bool { asker != nil && asker == portal?.owner }
}

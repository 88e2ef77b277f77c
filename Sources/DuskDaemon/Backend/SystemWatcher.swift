import DBus
import DuskBus
import DuskCore
import Posix

/// Finds the system scheme: at the portal or, if the portal only echoes us, at the desktop's own
/// backends.
///
/// Which it is shows by observation. A portal chooses its backends when it starts, and we read
/// every new one. If it takes `color-scheme` from us, its question arrives before its answer.
final class SystemWatcher {
  private let backend: PortalBackend
  private var portal: SettingsSource?
  /// The portal that has asked us.
  private var asker: BusName?

  /// `onScheme` gets nil when there is nothing to be learned for now.
  @discardableResult
  init(
    on connection: Connection, environment: Environment, backend: PortalBackend, desktop: DesktopBackends,
    onScheme: @escaping (SystemScheme?) -> Void
  ) {
    self.backend = backend
    portal = SettingsSource.portal(on: connection, environment: environment) { [self] scheme in
      guard !isEcho else { return }
      // While the portal is down or has no answer, the way that worked last goes on.
      if scheme != nil { backend.isInUse = false }
      onScheme(scheme)
    }
    portal?.onSignal = { [self] setting, value in
      // A portal that also keeps the desktop's backend passes its signals on.
      if isEcho, setting == .colorScheme { backend.repeatScheme(unlessItIs: value.unwrapped) }
    }
    desktop.onScheme = { if backend.isInUse { onScheme($0) } }
    backend.onAsked = { [self] sender in
      guard sender == portal?.owner, sender != asker else { return }
      asker = sender
      backend.isInUse = true
      desktop.reload()
      backend.repeatScheme()
    }
  }

  private var isEcho: Bool { asker != nil && asker == portal?.owner }
}

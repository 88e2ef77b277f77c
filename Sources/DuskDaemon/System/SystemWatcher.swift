import DBus
import DuskBus
import DuskCore
import Posix
import Text
import XDG

/// What was last learned of the system scheme.
struct PortalReading {
  /// Nil while there is none.
  let portal: BusName?
  /// Nil when there is nothing to be learned for now.
  let scheme: SystemScheme?
  let lacksSettings: Bool
  /// The portal's XDG_CURRENT_DESKTOP, or else our own.
  let desktopNames: String?
}

/// Finds the system scheme: at the portal or at the desktop's own backends, as `BackendRole` says.
final class SystemWatcher {
  private let connection: Connection
  private let backend: SettingsBackend
  private let desktop: DesktopBackends
  private let front: FrontService
  private let onReading: (PortalReading) -> Void
  private var forwardedSignals: Subscription?
  private var restarts = RestartLimit()
  private var portal: SettingsSource?
  private let crashes: CrashRecord?
  private var desktopNames: String?
  private var role = BackendRole.unused(portal: nil)

  init(
    on connection: Connection, environment: Environment, backend: SettingsBackend,
    desktop: DesktopBackends, front: FrontService,
    onSignal: @escaping (Setting, Value) -> Void,
    onReading: @escaping (PortalReading) -> Void
  ) {
    self.connection = connection
    self.backend = backend
    self.desktop = desktop
    self.front = front
    crashes = CrashRecord(Folders(environment))
    self.onReading = onReading
    desktopNames = environment["XDG_CURRENT_DESKTOP"]
    portal = SettingsSource.portal(on: connection, environment: environment) { [unowned self] in
      handle(.portalGave($0))
    }
    portal?.onSignal = { [unowned self] setting, value in
      if setting == .colorScheme { handle(.portalSignalled(value.unwrapped)) }
      onSignal(setting, value)
    }
    portal?.onOwnerChange = { [unowned self] in
      let hadPortal = self.front.isPortalRunning
      self.front.portalChanged(to: portal?.owner)
      handle(.portalChanged(portal?.owner))
      learnDesktopFromPortal()
      if hadPortal, portal?.owner == nil { restartIfFrontFailed() }
    }
    portal?.isBehindFront = { [unowned self] in
      self.front.attached != nil && self.front.attached == portal?.owner
    }
    forwardedSignals = connection.subscribe(.front, "PortalSettingChanged") { [unowned self] in
      portal?.signalled($1, by: $0)
    }
    desktop.onScheme = { [unowned self] in handle(.desktopGave($0)) }
    backend.onAsked = { [unowned self] in handle(.askedForScheme(by: $0)) }
    backend.isInUse = { [unowned self] in role.isInUse }
  }

  private func handle(_ event: BackendRole.Event) {
    switch role.handle(event) {
    case .believe(let scheme):
      onReading(
        PortalReading(
          portal: portal?.owner, scheme: scheme, lacksSettings: portal?.lacksSettings == true,
          desktopNames: desktopNames))
    case .beginServing:
      backend.beginServing()
      desktop.reload()
    case .checkSignal(let value):
      backend.correctIfLeaked(value)
    case nil:
      break
    }
  }

  /// A front that is killed takes the portal with it, and apps that only listen would never start
  /// the next.
  private func restartIfFrontFailed() {
    if crashes?.hasUnfinishedStart == true, restarts.allowsAnother() {
      connection.start(Endpoint.portal.name)
    }
  }

  /// We may have been started from a tty, before there was a desktop. The portal knows which.
  private func learnDesktopFromPortal() {
    guard let owner = portal?.owner else { return }
    connection.call(.bus, "GetConnectionUnixProcessID", [.string(owner.description)]) {
      [self] reply in
      guard let pid = try? reply.get().first?.uint32.flatMap(Int32.init(exactly:)) else { return }
      let names = ProcessFiles(pid).environment["XDG_CURRENT_DESKTOP"]
      desktop.desktopNames = names
      desktopNames = names ?? desktopNames
    }
  }
}

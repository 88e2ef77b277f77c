import DBus
import DuskBus
import DuskCore
import Linux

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

/// Reads the system's scheme at the portal, past the front, so that nothing feeds back.
final class PortalWatcher {
  private let context: Context
  private let front: FrontService
  private let crashes: CrashRecord?
  private var portal: PortalReader?
  private var forwardedSignals: Subscription?
  private var restarts = RestartLimit()
  private var desktopNames: String?

  init(
    _ context: Context, front: FrontService, onSignal: @escaping (Setting, Value) -> Void,
    onReading: @escaping (PortalReading) -> Void
  ) {
    self.context = context
    self.front = front
    crashes = CrashRecord(context.folders)
    desktopNames = context.environment["XDG_CURRENT_DESKTOP"]
    portal = PortalReader(on: context.connection, environment: context.environment) {
      [unowned self] scheme in
      onReading(
        PortalReading(
          portal: portal?.owner, scheme: scheme, lacksSettings: portal?.lacksSettings == true,
          desktopNames: desktopNames))
    }
    portal?.onSignal = onSignal
    portal?.onOwnerChange = { [unowned self] in ownerChanged() }
    portal?.isBehindFront = { [unowned self] in
      front.attached != nil && front.attached == portal?.owner
    }
    forwardedSignals = context.connection.subscribe(.front, "PortalSettingChanged") {
      [unowned self] in
      portal?.signalled($1, by: $0)
    }
  }

  private func ownerChanged() {
    let hadPortal = front.isPortalRunning
    front.portalChanged(to: portal?.owner)
    learnDesktopFromPortal()
    if hadPortal, portal?.owner == nil { restartIfFrontFailed() }
  }

  /// A front that is killed takes the portal with it, and apps that only listen would never start
  /// the next.
  private func restartIfFrontFailed() {
    if crashes?.frontIsRunningOrHasFailed == true, restarts.allowsAnother() {
      context.connection.start(Endpoint.portal.name)
    }
  }

  /// We may have been started from a tty, before there was a desktop. The portal knows which.
  private func learnDesktopFromPortal() {
    guard let owner = portal?.owner else { return }
    context.connection.call(.bus, "GetConnectionUnixProcessID", [.string(owner.description)]) {
      [self] reply in
      guard let pid = try? reply.get().first?.uint32.flatMap(Int32.init(exactly:)) else { return }
      desktopNames = ProcessFiles(pid).environment["XDG_CURRENT_DESKTOP"] ?? desktopNames
    }
  }
}

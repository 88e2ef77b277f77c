import DBus
import DuskBus
import Linux

/// Starts the daemon and the portal as a graphical session begins. Nothing waits for this.
package enum Login {
  package enum Starter: String {
    case autostart
    /// The user's script of an X11 session, which runs before the desktop does.
    case script
    /// systemd has seen a Wayland socket come or go.
    case compositor
  }

  /// The `duskctl` command. Its operands are the starter and, for a script, its process.
  package static let command = "__login"

  /// How long a session gets for each step that it may take by itself.
  private static let patience = Duration.seconds(5)

  package static func begin(by starter: Starter, script: Int32?, in environment: Environment) throws
  {
    let loop = EventLoop()
    let found: NewSession? =
      switch starter {
      case .autostart: NewSession(variables: environment)
      case .script:
        script.flatMap { NewSession(afterScript: $0, with: environment, loop, patience: patience) }
      case .compositor: NewSession(ofCompositorIn: environment.folders, loop)
      }
    guard let session = found, session.variables.hasDesktop,
      isNeeded(starter, on: DesktopFacts(in: session.variables))
    else { return }

    let ofBus = starter == .script ? session.variables : environment
    let bus = try Connection.sessionBus(in: ofBus, loop: loop)
    // Many a compositor tells systemd its variables by itself, a moment after its socket appears. A
    // panel that asks for the portal cannot wait for that.
    let unit = PortalUnit(on: bus)
    loop.keepAsking(atMost: starter == .compositor ? patience : .zero) {
      bus.managerEnvironment.map { session.hasDisplay(of: $0) && !$0.desktops.isEmpty } ?? true
        || session.isOnScreen && unit?.isStarted == true
    }
    if let manager = bus.managerEnvironment {
      guard mayDescribe(session, to: manager) else { return }
      try export(session.changes(to: manager, environment.folders), on: bus)
      if !manager.hasDesktop, unit?.isStarted == true { try unit?.restartWithBackends() }
    }
    _ = try bus.state(of: nil)
    // Few sessions but GNOME's and Plasma's reach the target that wants it.
    if bus.state(ofUnitFile: Endpoint.trayUnit) == "enabled" {
      _ = try? bus.wait(.systemd, "StartUnit", [.string(Endpoint.trayUnit), .string("replace")])
    }
    try startPortal(for: session, on: bus, in: ofBus)
  }

  /// Several starters may run at one login. Each leaves the work to a later one that is sure to come.
  private static func isNeeded(_ starter: Starter, on desktop: DesktopFacts) -> Bool {
    switch starter {
    case .autostart: true
    case .script: !desktop.isStartedBySystemd && !desktop.runsAutostartEntries
    case .compositor: !desktop.isStartedBySystemd
    }
  }

  /// Whether the user manager should get this session's variables.
  private static func mayDescribe(_ session: NewSession, to manager: Environment) -> Bool {
    // A compositor may hide its variables, and its desktop has then named itself to the manager.
    let hasItsOwnStart =
      session.variables.desktops.isEmpty && DesktopFacts(in: manager).isStartedBySystemd
    return !hasItsOwnStart && (session.isOnScreen || session.hasDisplay(of: manager))
  }

  /// A portal that starts without these picks the wrong backends for the whole session.
  private static func export(_ changes: [String: String], on bus: Connection) throws {
    guard !changes.isEmpty else { return }
    // dbus-daemon hands them on to systemd, so it comes first.
    try bus.wait(
      .bus, "UpdateActivationEnvironment", [.dictionary(of: "s", changes.map { ($0, .string($1)) })]
    )
    let (unset, set) = (changes.filter(\.value.isEmpty), changes.filter { !$0.value.isEmpty })
    try bus.wait(
      .systemd, "UnsetAndSetEnvironment",
      [.strings(Array(unset.keys)), .strings(set.map { "\($0)=\($1)" })])
  }

  /// The user manager may have outlasted the last session, with that one's portal. And a daemon that
  /// was started from the console has not started one.
  private static func startPortal(
    for session: NewSession, on bus: Connection, in environment: Environment
  ) throws {
    let former = bus.processID(of: Endpoint.portal.name).map { ProcessFiles($0).environment }
    if let former, let manager = bus.managerEnvironment, session.hasDisplay(of: manager),
      !former.desktops.isEmpty, former.desktops != manager.desktops,
      case let portal = RunningPortal(on: bus, environment: environment),
      portal.obstacleToRestart == nil
    {
      return try portal.restart(orStartIt: true)
    }
    var isLoggedIn = false
    bus.afterLogin { isLoggedIn = true }
    bus.loop.run { isLoggedIn }
    // There need not be one.
    try? bus.awaitStart(of: Endpoint.portal.name)
  }
}

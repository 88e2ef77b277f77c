import DBus
import DuskBus
import Linux

/// The portal of the present login. A working one is never taken away.
package struct RunningPortal {
  /// A portal whose backend hangs takes 25 s to start.
  private static let patience = Duration.seconds(60)

  let unit: PortalUnit?
  private let bus: Connection
  private let environment: Environment

  package init(on bus: Connection, environment: Environment) {
    self.bus = bus
    self.environment = environment
    unit = PortalUnit(on: bus)
  }

  var isRunning: Bool { bus.hasOwner(Endpoint.portal.name.description) == true }

  /// A portal that is started without the desktop's variables picks the wrong backends.
  var hasDesktop: Bool { (bus.managerEnvironment ?? environment).hasDesktop }

  var canStart: Bool { hasDesktop && unit?.obstacle == nil }

  /// What a restart would end. A dialog would stay on the screen, and its answer be lost.
  var use: SetupFact.PortalUse? {
    bus.isSharingScreen(environment) ? .screenShare : bus.hasOpenRequest ? .dialog : nil
  }

  /// Why the running portal would not come back as it is, if it were ended.
  package var obstacleToRestart: String? {
    guard let unit, let pid = bus.processID(of: Endpoint.portal.name) else { return nil }
    if let obstacle = unit.obstacle { return obstacle }
    let losesDesktop =
      unit.mainProcess != pid && ProcessFiles(pid).environment.hasDesktop && !hasDesktop
    return losesDesktop ? "systemd does not have the desktop's variables" : nil
  }

  /// What someone who starts the portal by hand has to do.
  package var remedyByHand: String {
    let command = bus.processID(of: Endpoint.portal.name).map { ProcessFiles($0).arguments } ?? []
    return "where you start it, write: duskctl portal exec -- "
      + (command.isEmpty ? ["xdg-desktop-portal"] : command.map(ExecLine.quote)).joined(
        separator: " ")
  }

  func restart(orStartIt: Bool) throws {
    let old = bus.processID(of: Endpoint.portal.name)
    let former = old.map(ProcessFiles.init).map { ($0.executable, $0.arguments, $0.environment) }
    let openedApps = unit?.sparesOpenedApps == false ? OpenedApps(environment.folders) : nil
    defer {
      openedApps?.stopSparing()
      if openedApps != nil { _ = try? bus.wait(.systemd, "Reload") }
    }
    if try openedApps?.spare() != nil { try bus.wait(.systemd, "Reload") }
    do {
      if bus.frontState() == .silent { bus.frontProcess?.endWithPortal() }
      if unit != nil {
        // Otherwise a few restarts in a row would reach the unit's limit.
        try? systemctl("reset-failed")
        // Not a stop and a start: if the bus is waiting for the unit, it would not ask for it again.
        // With no desktop, a portal that is still starting waits minutes for its backends.
        try systemctl("try-restart", waiting: old != nil || orStartIt)
      }
      if let old { try bus.end(Endpoint.portal.name, ownedBy: old) }
      if old != nil || orStartIt { try start() }
      if former?.2.hasDesktop == true { try requireDesktop() }
    } catch {
      guard !isRunning, case (let path?, let arguments, let variables)? = former else {
        throw error
      }
      try bringBack(path, arguments, variables)
      throw InputError("\(error). It has been started again as it was")
    }
  }

  /// A front whose portal is not on the bus yet can be neither switched off nor ended.
  func awaitStartingFront() {
    let hasStarted = CrashRecord(environment.folders)?.frontIsRunningOrHasFailed == true
    guard hasStarted, !isRunning, canStart else { return }
    try? start()
    _ = awaitFront()
  }

  /// Returns whether the front has come to apply the daemon's overrides.
  func awaitFront() -> Bool { bus.awaitFront(atMost: .seconds(10)) == .inUse }

  private func start() throws {
    do { try bus.awaitStart(of: Endpoint.portal.name, timeout: Self.patience) } catch {
      throw InputError("the portal did not start: \(error)")
    }
  }

  /// Nothing tells beforehand which variables the bus gives to what it starts.
  private func requireDesktop() throws {
    guard let pid = bus.processID(of: Endpoint.portal.name),
      case let variables = ProcessFiles(pid).environment, !variables.variables.isEmpty,
      !variables.hasDesktop
    else { return }
    let remedy = remedyByHand
    try bus.end(Endpoint.portal.name, ownedBy: pid)
    throw InputError("the bus starts the portal without the desktop's variables; \(remedy)")
  }

  private func bringBack(_ path: String, _ arguments: [String], _ variables: Environment) throws {
    // Its own address may have been that of a front.
    var variables = variables
    variables["DBUS_SESSION_BUS_ADDRESS"] = environment["DBUS_SESSION_BUS_ADDRESS"]
    let null = try Descriptor.null()
    _ = try Process(
      [path] + arguments.dropFirst(), environment: variables, descriptors: [null, null, null],
      on: bus.loop)
    guard bus.loop.keepAsking(atMost: Self.patience, until: { isRunning }) else {
      throw InputError("the portal does not start; log out and in again")
    }
  }

  private func systemctl(_ verb: String, waiting: Bool = true) throws {
    let command =
      ["systemctl", "--user", verb, Endpoint.portalUnit] + (waiting ? [] : ["--no-block"])
    let result = try Process.output(of: command, environment: environment, limit: Self.patience)
    guard result?.status == .exited(0) else {
      throw InputError(
        "cannot \(verb) \(Endpoint.portalUnit): \(result?.errors.trimmed ?? "it timed out")")
    }
  }
}

import DBus
import DuskBus
import DuskFiles
import Glibc
import Linux

/// The services of the present login, as far as `enable` and `disable` have to move them.
struct RunningSession {
  private static let daemonUnit = "duskd.service"

  let bus: Connection
  let portal: RunningPortal
  let hasSystemd: Bool

  /// Nil if there is no session bus.
  init?(_ environment: Environment) {
    guard let bus = try? Connection.sessionBus(in: environment, loop: EventLoop()),
      let hasSystemd = bus.hasOwner(Endpoint.systemd.name.description)
    else { return nil }
    self.bus = bus
    self.hasSystemd = hasSystemd
    portal = RunningPortal(on: bus, environment: environment)
  }

  func rereadFiles() throws {
    if hasSystemd { try bus.wait(.systemd, "Reload") }
    try bus.wait(.bus, "ReloadConfig")
  }

  /// The user manager may outlast this login, and would read its new files only at its next start.
  func setWatchingForCompositors(_ isWatching: Bool) {
    guard hasSystemd else { return }
    _ = try? bus.wait(
      .systemd, isWatching ? "StartUnit" : "StopUnit",
      [.string(LoginSetup.pathUnit), .string("replace")])
  }

  /// A package enables it for every user, and that is the administrator's to undo.
  func setDaemonEnabled(_ isEnabled: Bool) throws -> [FileChange] {
    guard let state = bus.state(ofUnitFile: Self.daemonUnit), !isEnabled || state != "enabled"
    else { return [] }
    let arguments: [Value] = [.strings([Self.daemonUnit]), .bool(false)]
    let reply =
      isEnabled
      ? try bus.wait(.systemd, "EnableUnitFiles", arguments + [.bool(false)])
      : try bus.wait(.systemd, "DisableUnitFiles", arguments)
    return (reply.last?.elements ?? []).compactMap { $0.elements.dropFirst().first?.string }
      .map { isEnabled ? .wrote($0) : .removed($0) }
  }

  /// It starts the daemon if need be.
  func switchFrontOn(withSync: Bool) throws {
    _ = try bus.state(of: nil)
    try bus.ask(.setActive(true, withSync: withSync))
  }

  /// Running apps get the portal's own values again, and the daemon stops driving the desktop.
  func switchFrontOff(withSync: Bool) {
    // What a daemon that is away or hangs leaves undone, `disable` does itself.
    _ = bus.askIfRunning(.setActive(false, withSync: withSync), timeout: Connection.defaultTimeout)
  }

  /// The desktop that runs on this bus, if one does.
  var desktop: DesktopFacts? {
    let variables = bus.processID(of: Endpoint.portal.name).map { ProcessFiles($0).environment }
    return variables.flatMap { $0.hasDesktop ? DesktopFacts(in: $0) : nil }
  }
}

extension Connection {
  /// Whether the running desktop takes environment.d, and starts the daemon's unit, by itself.
  package var isSessionStartedBySystemd: Bool {
    let target = systemdProperty("ActiveState", of: .unit("graphical-session.target"))
    return target?.string == "active"
      && managerEnvironment.map { DesktopFacts(in: $0).isStartedBySystemd } == true
  }

  /// Ends the process, if it still has the name, and waits until it has given that up.
  func end(_ name: BusName, ownedBy pid: Int32) throws {
    guard processID(of: name) == pid else { return }
    kill(pid, SIGTERM)
    guard loop.keepAsking(atMost: .seconds(10), until: { processID(of: name) != pid }) else {
      throw InputError("\(name) (process \(pid)) does not stop; log out and in again")
    }
  }
}

import DBus
import DuskBus
import Glibc
import Linux

/// The services of the present login, as far as `enable` and `disable` have to move them.
struct RunningSession {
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

  /// The desktop that runs on this bus, if one does.
  var desktop: DesktopFacts? {
    let variables = bus.processID(of: Endpoint.portal.name).map { ProcessFiles($0).environment }
    return variables.flatMap { $0.hasDesktop ? DesktopFacts(in: $0) : nil }
  }
}

extension Connection {
  /// Whether the running desktop takes environment.d, and starts the daemon's unit, by itself.
  var isSessionStartedBySystemd: Bool {
    let target = property("ActiveState", of: .unit("graphical-session.target"))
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

import DBus
import DuskApps
import DuskBus
import DuskPortal
import Posix

/// Whether the portal is set up for duskd, and whether the running one uses it.
package enum PortalStatus {
  package static func isSetUp(_ environment: Environment) -> Bool { !paths(environment).isEmpty }

  package static func fields(_ environment: Environment) -> [(label: String, value: String)] {
    let version = (try? PortalInstallation(environment))?.version.description
    let backends = BackendChoice.desktopBusNames(environment)
    return [
      ("Portal version", version ?? "not found"),
      ("Set up", isSetUp(environment) ? "enabled" : "disabled"), ("In use", use(environment)),
      ("Desktop backends", backends.isEmpty ? "none" : backends.joined(separator: ", ")),
    ] + paths(environment).map { ("File", $0) }
  }

  private static func use(_ environment: Environment) -> String {
    let bus = try? Connection.sessionBus(in: environment.withoutRelay, loop: EventLoop())
    guard bus?.hasOwner(Endpoint.portal.name.description) != false else {
      return "not now, as the portal is not running; an app will start it"
    }
    guard let isBackend = bus?.isBackendInUse else { return "unknown, as duskd is not running" }
    return isBackend || bus?.bypassFront() == true ? "yes" : "no"
  }

  private static func paths(_ environment: Environment) -> [String] {
    FrontSetup(environment).paths + BackendSetup(environment).paths
  }
}

extension DaemonStatus {
  /// Whether the portal is behind the front, or will be once an app starts it.
  package func reachesApps(in environment: Environment) -> Bool {
    isFrontInUse || !isPortalRunning && PortalStatus.isSetUp(environment)
  }
}

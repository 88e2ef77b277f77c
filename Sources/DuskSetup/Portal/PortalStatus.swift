import DBus
import DuskBus
import DuskLaunch
import DuskPortal
import Posix

/// Whether the portal is set up for duskd, and whether the running one uses it.
package enum PortalStatus {
  package static func isSetUp(_ environment: Environment) -> Bool { !paths(environment).isEmpty }

  package static func fields(_ environment: Environment) -> [(label: String, value: String)] {
    let bus = try? Connection.sessionBus(in: environment.withoutRelay, loop: EventLoop())
    let places = SessionFolders(environment, bus: bus)
    let found = paths(places.ofServices)
    let version = (try? PortalInstallation(environment))?.version.description
    let backends = BackendChoice.desktopBusNames(environment)
    return [
      ("Portal version", version ?? "not found"),
      ("Set up", found.isEmpty ? "disabled" : "enabled"), ("In use", use(on: bus)),
      ("Desktop backends", backends.isEmpty ? "none" : backends.joined(separator: ", ")),
    ] + found.map { ("File", $0) }
  }

  private static func use(on bus: Connection?) -> String {
    guard bus?.hasOwner(Endpoint.portal.name.description) != false else {
      return "not now, as the portal is not running; an app will start it"
    }
    guard let isBackend = bus?.isBackendInUse else { return "unknown, as duskd is not running" }
    return isBackend || bus?.frontState() == .inUse ? "yes" : "no"
  }

  private static func paths(_ environment: Environment) -> [String] {
    FrontSetup(environment).paths + BackendSetup(environment).paths
  }
}

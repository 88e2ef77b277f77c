import DBus
import DuskBus
import Linux

/// Whether the portal is set up for duskd, and whether the running one uses it.
package enum PortalStatus {
  package static func fields(_ environment: Environment) -> [(label: String, value: String)] {
    let bus = try? Connection.sessionBus(in: environment, loop: EventLoop())
    let places = SessionFolders(environment, bus: bus)
    let found = FrontFiles(places.ofServices.folders).present
    let version = PortalInstallation.version(environment)
    let backends = SettingsBackends.busNames(in: environment)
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
    guard bus?.hasOwner(Endpoint.appearance.name.description) == true else {
      return "unknown, as duskd is not running"
    }
    return bus?.frontState() == .inUse ? "yes" : "no"
  }
}

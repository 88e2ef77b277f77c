import DBus
import DuskBus
import Linux

/// Where the session looks for the user's files. The XDG variables of a shell may say otherwise.
package struct SessionFolders {
  /// With the folders in which systemd finds drop-ins and `environment.d`, and the bus its services.
  /// Both chose them when they started, whatever has been exported to them since.
  package private(set) var ofServices: Environment
  /// With the folders that the daemon gets.
  package private(set) var ofDaemon: Environment
  private let own: Environment

  package init(_ environment: Environment, bus: Connection?) {
    (own, ofServices, ofDaemon) = (environment, environment, environment)
    if let manager = bus?.managerEnvironment {
      for name in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"] {
        ofDaemon[name] = manager[name]
      }
      let unitFolders = bus?.property("UnitPath", of: .systemd)?.elements ?? []
      ofServices["XDG_CONFIG_HOME"] =
        unitFolders.first?.string?.before(suffix: "/systemd/user.control")
        ?? manager["XDG_CONFIG_HOME"]
    }
    let ofBus = bus?.processID(of: Endpoint.bus.name).map { ProcessFiles($0).environment }
    if let ofBus, ofBus["HOME"] == environment["HOME"] {
      ofServices["XDG_DATA_HOME"] = ofBus["XDG_DATA_HOME"]
    }
  }

  /// The variables may have changed since `enable`, so what is to be undone may be in any of these.
  var all: [Environment] {
    var seen: Set<[String]> = []
    return [ofServices, ofDaemon, own].filter {
      let folders = Folders($0)
      return seen.insert([folders.config, folders.data, folders.state]).inserted
    }
  }
}

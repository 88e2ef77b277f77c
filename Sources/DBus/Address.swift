import CDBus
import Posix

/// Where the buses are.
package enum Address {
  /// Unlike libdbus, never launches a bus of its own, which nobody else would be on.
  package static func session(in environment: Environment) -> String? {
    if let address = environment["DBUS_SESSION_BUS_ADDRESS"] { return address }
    guard let folder = environment["XDG_RUNTIME_DIR"], Files.exists(folder + "/bus") else {
      return nil
    }
    return "unix:path=" + escape(folder + "/bus")
  }

  package static func system(in environment: Environment) -> String {
    environment["DBUS_SYSTEM_BUS_ADDRESS"] ?? "unix:path=/run/dbus/system_bus_socket"
  }

  package static func escape(_ value: String) -> String {
    guard let escaped = dbus_address_escape_value(value) else { return value }
    defer { dbus_free(escaped) }
    return String(cString: escaped)
  }
}

extension Connection {
  package static func session(in environment: Environment, loop: EventLoop) throws(BusError)
    -> Connection
  {
    let remedy = "Run this inside a login session, or under dbus-run-session"
    guard let address = Address.session(in: environment) else {
      throw BusError(
        .noServer,
        "there is no session bus: DBUS_SESSION_BUS_ADDRESS is not set, and $XDG_RUNTIME_DIR/bus "
          + "does not exist. \(remedy)")
    }
    do {
      return try Connection(address: address, loop: loop)
    } catch {
      throw BusError(.noServer, "cannot reach the session bus: \(error). \(remedy)")
    }
  }
}

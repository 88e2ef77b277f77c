import CDBus
import Linux

/// Where the buses are.
package enum Address {
  /// Unlike libdbus, never launches a bus of its own, which nobody else would be on.
  package static func sessionBus(in environment: Environment) -> String? {
    if let address = environment["DBUS_SESSION_BUS_ADDRESS"] { return address }
    guard let folder = environment["XDG_RUNTIME_DIR"], Files.exists(folder + "/bus") else {
      return nil
    }
    return "unix:path=" + escape(folder + "/bus")
  }

  package static func systemBus(in environment: Environment) -> String {
    environment["DBUS_SYSTEM_BUS_ADDRESS"] ?? "unix:path=/run/dbus/system_bus_socket"
  }

  /// The Unix sockets that an address names, in order. An abstract one starts with NUL.
  package static func sockets(in address: String) -> [String] {
    var entries: UnsafeMutablePointer<OpaquePointer?>?
    var count: Int32 = 0
    guard dbus_parse_address(address, &entries, &count, nil) != 0 else { return [] }
    defer { dbus_address_entries_free(entries) }
    return UnsafeBufferPointer(start: entries, count: Int(count)).compactMap { entry in
      func value(_ key: String) -> String? {
        dbus_address_entry_get_value(entry, key).map { String(rawCString: $0) }
      }
      guard String(cString: dbus_address_entry_get_method(entry)) == "unix" else { return nil }
      return value("path") ?? value("abstract").map { "\0" + $0 }
    }
  }

  package static func escape(_ value: String) -> String {
    guard let escaped = dbus_address_escape_value(value.rawCString) else { return value }
    defer { dbus_free(escaped) }
    return String(cString: escaped)
  }
}

extension Connection {
  package static func sessionBus(in environment: Environment, loop: EventLoop) throws(BusError)
    -> Connection
  {
    let remedy = "Run this inside a login session, or under dbus-run-session"
    guard let address = Address.sessionBus(in: environment) else {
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

import DBus
import DuskCore
import Posix
import Text

/// The bus address of an app behind a relay.
enum RelayAddress {
  static let socketPrefix = "relay-"

  /// The way through /proc is closed to another user namespace, so a sandbox's `connect` fails and
  /// it goes on to the real bus, as does anything that outlives the relay.
  ///
  /// For an app with full bus access, Flatpak mounts whatever stands between the first "path=" and
  /// the next comma, and fails if that is not there. The first key, which D-Bus clients do not know
  /// and skip, makes that the real bus.
  static func make(relay pid: Int32, socket: String, realBus: String) -> String {
    let real = Address.sockets(in: realBus).first { $0.hasPrefix("/") }
    let forFlatpak = real.map { "sandbox-path=\(Address.escape($0))," } ?? ""
    return "unix:\(forFlatpak)path=\(Address.escape("/proc/\(pid)/root\(socket)"));\(realBus)"
  }

  /// The address without any relay's entry.
  static func realBus(in address: String) -> String {
    address.parts(";").filter { entry in
      !Address.sockets(in: entry).contains {
        $0.hasPrefix("/proc/") && $0.parentPath.baseName == "duskd"
          && $0.baseName.hasPrefix(socketPrefix)
      }
    }.joined(separator: ";")
  }
}

extension Environment {
  /// The same, with the real bus in place of any relay.
  package var withoutRelay: Environment {
    var plain = self
    plain["DBUS_SESSION_BUS_ADDRESS"] = self["DBUS_SESSION_BUS_ADDRESS"].map(RelayAddress.realBus)
    return plain
  }
}

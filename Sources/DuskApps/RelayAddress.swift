import DBus
import DuskCore
import Posix
import Text

/// The bus address of an app behind a relay.
package enum RelayAddress {
  package static let socketPrefix = "relay-"
  /// The `duskctl` command that is a relay. Its first operand is the app's id.
  package static let command = "__relay"

  /// The way through /proc is closed to another user namespace, so a sandbox's `connect` fails and
  /// it goes on to the real bus, as does anything that outlives the relay.
  ///
  /// For an app with full bus access, Flatpak mounts whatever stands between the first "path=" and
  /// the next comma, and fails if that is not there. The first key, which D-Bus clients do not know
  /// and skip, makes that the real bus.
  ///
  /// zbus and dbus-java know no lists. Behind the last key, they take the real bus for its value.
  package static func make(relay pid: Int32, socket: String, realBus: String) -> String {
    let real = Address.sockets(in: realBus).first { $0.hasPrefix("/") }
    let forFlatpak = real.map { "sandboxpath=\(Address.escape($0))," } ?? ""
    return "unix:\(forFlatpak)path=\(Address.escape("/proc/\(pid)/root\(socket)")),x=1;\(realBus)"
  }

  /// The address without any relay's entry.
  static func realBus(in address: String) -> String {
    address.parts(";").filter { relayProcess(in: $0) == nil }.joined(separator: ";")
  }

  static func relayProcess(in address: String) -> Int32? {
    let socket = Address.sockets(in: address).first {
      $0.hasPrefix("/proc/") && $0.parentPath.baseName == "duskd"
        && $0.baseName.hasPrefix(socketPrefix)
    }
    return socket.flatMap { Int32($0.parts("/")[1]) }
  }

  /// The app that a process with these arguments is the relay of.
  package static func app(ofRelay arguments: [String]) -> AppID? {
    arguments.count > 2 && arguments[1] == command ? try? AppID(arguments[2]) : nil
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

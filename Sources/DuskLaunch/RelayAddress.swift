import DBus
import DuskCore
import Posix
import Text

/// The bus address of an app behind a relay.
///
/// It names a link, which leads through /proc to the relay's socket and, once the relay has ended,
/// to the real bus. The way through /proc is closed to another user namespace, so a sandbox's
/// `connect` fails, and it goes on to the real bus.
package enum RelayAddress {
  package static let socketPrefix = "relay-"
  /// In the runtime folder.
  package static let linkFolder = "duskd-relays"
  /// The `duskctl` command that is a relay. Its first operand is the app's id.
  package static let command = "__relay"

  /// For an app with full bus access, Flatpak mounts whatever stands between the first "path=" and
  /// the next comma, and fails if that is not there. The first key, which D-Bus clients do not know
  /// and skip, makes that the real bus.
  ///
  /// zbus and dbus-java know no lists. They take the real bus for part of the last key's value.
  package static func make(link: String, realBus: String) -> String {
    let forFlatpak = socketFile(of: realBus).map { "sandboxpath=\(Address.escape($0))," } ?? ""
    return "unix:\(forFlatpak)path=\(Address.escape(link)),x=1;\(realBus)"
  }

  package static func link(for socket: String) -> String {
    "\(socket.parentPath.parentPath)/\(linkFolder)/\(socket.baseName)"
  }

  package static func socketFile(of bus: String) -> String? {
    Address.sockets(in: bus).first { $0.hasPrefix("/") }
  }

  /// The address without any relay's entry.
  static func realBus(in address: String) -> String {
    address.parts(";").filter { relayPath(in: $0) == nil }.joined(separator: ";")
  }

  package static func relayProcess(in address: String) -> Int32? {
    // Release 1.0 named the way through /proc itself.
    guard let path = relayPath(in: address) else { return nil }
    return (Files.linkTarget(path) ?? path).after(prefix: "/proc/")?.parts("/").first.flatMap {
      Int32($0)
    }
  }

  private static func relayPath(in address: String) -> String? {
    Address.sockets(in: address).first {
      ["duskd", linkFolder].contains($0.parentPath.baseName) && $0.baseName.hasPrefix(socketPrefix)
    }
  }

  /// What a process with these arguments is the relay of. Nil if it is no relay.
  package static func relay(withArguments arguments: [String]) -> (app: AppID, process: Int32)? {
    guard arguments.count > 3, arguments[1] == command, let app = try? AppID(arguments[2]),
      let process = Int32(arguments[3])
    else { return nil }
    return (app, process)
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

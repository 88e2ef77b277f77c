import DBus
import Linux

extension Endpoint {
  /// The user's service manager.
  package static let systemd = Endpoint(
    "org.freedesktop.systemd1", interface: "org.freedesktop.systemd1.Manager")

  package static let trayUnit = "duskd-tray.service"

  /// `interface` is `Unit` or `Service`.
  package static func unit(_ name: String, _ interface: String = "Unit") -> Endpoint {
    let escaped = name.utf8.map { $0.isLetter || $0.isDigit ? String(bytes: [$0]) : "_" + $0.hex }
    return Endpoint(
      name: systemd.name,
      path: ObjectPath(stringLiteral: "\(systemd.path)/unit/\(escaped.joined())"),
      interface: InterfaceName(stringLiteral: "org.freedesktop.systemd1." + interface))
  }
}

extension Connection {
  /// What the user manager hands to the apps and services that it starts. For commands only.
  package var managerEnvironment: Environment? {
    property("Environment", of: .systemd).map {
      Environment(entries: $0.elements.compactMap(\.string))
    }
  }

  /// Such as `enabled`. Nil if there is no such file, or no user manager. For commands only.
  package func state(ofUnitFile unit: String, timeout: Duration = defaultTimeout) -> String? {
    try? wait(.systemd, "GetUnitFileState", [.string(unit)], timeout: timeout, autoStart: false)
      .first?.string
  }

}

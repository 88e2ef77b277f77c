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
  package func state(ofUnitFile unit: String) -> String? {
    try? wait(.systemd, "GetUnitFileState", [.string(unit)], autoStart: false).first?.string
  }

  /// Runs `body` once systemd is not in the middle of a login, or has been for ten seconds.
  package func afterLogin(triesLeft: Int = 100, _ body: @escaping () -> Void) {
    let target = Endpoint.unit("graphical-session.target")
    let job: [Value] = [.string("\(target.interface)"), .string("Job")]
    call(target.properties, "Get", job, timeout: .seconds(1), autoStart: false) { [weak self] in
      let number = (try? $0.get())?.first?.unwrapped.elements.first?.uint32 ?? 0
      guard number != 0, triesLeft > 0 else { return body() }
      self?.loop.later(by: .milliseconds(100)) { self?.afterLogin(triesLeft: triesLeft - 1, body) }
    }
  }
}

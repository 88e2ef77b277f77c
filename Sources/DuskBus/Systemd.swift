import DBus
import Posix

extension Endpoint {
  /// The user's service manager.
  package static let systemd = Endpoint(
    name: "org.freedesktop.systemd1", path: "/org/freedesktop/systemd1",
    interface: "org.freedesktop.systemd1.Manager")

}

extension Connection {
  /// What the user manager hands to the apps and services that it starts. For commands only.
  package var managerEnvironment: Environment? {
    let property: [Value] = [
      .string(Endpoint.systemd.interface.description), .string("Environment"),
    ]
    let reply = try? wait(
      Endpoint.systemd.properties, "Get", property, timeout: .seconds(2), autoStart: false)
    return reply?.first.map { Environment(entries: $0.unwrapped.elements.compactMap(\.string)) }
  }
}

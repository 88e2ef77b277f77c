import DBus

extension Endpoint {
  /// The user's service manager.
  package static let systemd = Endpoint(
    name: "org.freedesktop.systemd1", path: "/org/freedesktop/systemd1",
    interface: "org.freedesktop.systemd1.Manager")

}

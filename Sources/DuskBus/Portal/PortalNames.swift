import DBus

extension Endpoint {
  /// The Settings portal, as apps see it.
  package static let portal = Endpoint(
    name: "org.freedesktop.portal.Desktop", path: "/org/freedesktop/portal/desktop",
    interface: "org.freedesktop.portal.Settings")

  package static let portalUnit = "xdg-desktop-portal.service"
  /// How the name of each of its backends begins.
  package static let backendNamespace = "org.freedesktop.impl.portal.desktop"

  /// A Settings backend, as the portal sees it.
  package static func backend(_ name: BusName) -> Endpoint {
    Endpoint(name: name, path: portal.path, interface: "org.freedesktop.impl.portal.Settings")
  }
}

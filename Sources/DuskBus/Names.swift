import DBus
import DuskCore

extension Endpoint {
  package static let appearance = Endpoint(
    name: "local.duskd.Appearance1", path: "/local/duskd/Appearance1",
    interface: "local.duskd.Appearance1")

  /// The Settings portal, as apps see it.
  package static let portal = Endpoint(
    name: "org.freedesktop.portal.Desktop", path: "/org/freedesktop/portal/desktop",
    interface: "org.freedesktop.portal.Settings")

  /// A Settings backend, as the portal sees it.
  package static func backend(_ name: BusName) -> Endpoint {
    Endpoint(name: name, path: portal.path, interface: "org.freedesktop.impl.portal.Settings")
  }
}

/// The first argument of `Changed`.
package func scope(of app: AppID?) -> String { "/" + (app?.description ?? "") }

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

  package static let ownBackend = backend("org.freedesktop.impl.portal.desktop.duskd")

  /// For duskctl's own use.
  package static let backendStatus = Endpoint(
    name: ownBackend.name, path: "/local/duskd/Backend", interface: "local.duskd.Private.Backend")

  package static let systemd = Endpoint(
    name: "org.freedesktop.systemd1", path: "/org/freedesktop/systemd1",
    interface: "org.freedesktop.systemd1.Manager")

  /// A Settings backend, as the portal sees it.
  package static func backend(_ name: BusName) -> Endpoint {
    Endpoint(name: name, path: portal.path, interface: "org.freedesktop.impl.portal.Settings")
  }
}

/// The first argument of `Changed`.
package func scope(of app: AppID?) -> String { "/" + (app?.description ?? "") }

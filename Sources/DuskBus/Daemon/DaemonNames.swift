import DBus
import DuskCore

extension Endpoint {
  package static let appearance = Endpoint(
    name: "local.duskd.Appearance1", path: "/local/duskd/Appearance1",
    interface: "local.duskd.Appearance1")

  package static let ownBackend = backend("org.freedesktop.impl.portal.desktop.duskd")

  /// For duskctl's own use.
  package static let inspection = Endpoint(
    name: appearance.name, path: frontService.path, interface: "local.duskd.Private.Inspection")

  /// For duskctl's own use.
  package static let backendStatus = Endpoint(
    name: ownBackend.name, path: "/local/duskd/Backend", interface: "local.duskd.Private.Backend")

}

/// The first argument of `Changed`.
package func scope(of app: AppID?) -> String { "/" + (app?.description ?? "") }

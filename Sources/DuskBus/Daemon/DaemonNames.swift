import DBus
import DuskCore

extension Endpoint {
  package static let appearance = Endpoint(
    name: "local.duskd.Appearance1", path: "/local/duskd/Appearance1",
    interface: "local.duskd.Appearance1")

}

/// The first argument of `Changed`.
package func scope(of app: AppID?) -> String { "/" + (app?.description ?? "") }

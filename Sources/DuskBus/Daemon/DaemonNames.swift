import DBus
import DuskCore

extension Endpoint {
  package static let appearance = Endpoint("local.duskd.Appearance1")

}

/// The first argument of `Changed`.
package func scope(of app: AppID?) -> String { "/" + (app?.description ?? "") }

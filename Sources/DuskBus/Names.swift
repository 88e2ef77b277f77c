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

/// One key of the Settings portal.
package struct Setting: Equatable, Sendable {
  package static let colorScheme = Setting("org.freedesktop.appearance", "color-scheme")

  package let namespace: String
  package let key: String

  package init(_ namespace: String, _ key: String) {
    self.namespace = namespace
    self.key = key
  }

  /// From the arguments of `Read`, `ReadOne` or `SettingChanged`.
  package init?(arguments: [Value]) {
    guard arguments.count >= 2, let namespace = arguments[0].string, let key = arguments[1].string
    else { return nil }
    self.init(namespace, key)
  }

  package var arguments: [Value] { [.string(namespace), .string(key)] }
}

/// The first argument of `Changed`.
package func scope(of app: AppID?) -> String { "/" + (app?.description ?? "") }

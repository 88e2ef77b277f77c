import DBus
import DuskBus
import Linux

/// Hears the portal as an app does.
package final class PortalListener {
  package var schemes: [UInt32] = []
  package private(set) var others: [String: Value] = [:]
  package let connection: Connection
  private var subscription: Subscription?

  package init(_ session: TestSession, of source: Endpoint = .portal) throws {
    connection = try session.connect()
    subscription = connection.subscribe(source, "SettingChanged") { [unowned self] _, arguments in
      if Setting(arguments: arguments) == .colorScheme {
        schemes.append(arguments[2].unwrapped.uint32 ?? .max)
      } else {
        others[arguments[1].string ?? ""] = arguments[2]
      }
    }
    try connection.wait(.bus, "GetId")
  }

  package func read(_ setting: Setting = .colorScheme) throws -> Value? {
    try connection.wait(.portal, "Read", setting.arguments).first?.unwrapped
  }
}

import DBus
import DuskBus
import DuskCore
import Posix
import Text

/// A connection of the test's own through a real relay, as a child of the app would have.
package final class RelayedApp {
  package let process: Child
  package let address: String
  package let connection: Connection
  /// The `color-scheme` of each `SettingChanged`, with its sender.
  package private(set) var signals: [(sender: BusName, value: UInt32?)] = []
  private let session: TestSession
  private var subscription: Subscription?

  package init(_ session: TestSession, options: [String] = []) throws {
    self.session = session
    let process = try session.spawn(
      ["duskctl", "run", "--app", "app"] + options
        + ["--", "sh", "-c", "echo $DBUS_SESSION_BUS_ADDRESS; exec sleep infinity"])
    try session.wait(for: "the app") { process.output.hasSuffix("\n") }
    self.process = process
    address = process.output.trimmed
    connection = try session.connect(to: address)
    subscription = connection.subscribe(.portal, "SettingChanged") {
      [unowned self] sender, arguments in
      if Setting(arguments: arguments) == .colorScheme {
        signals.append((sender, arguments[2].unwrapped.uint32))
      }
    }
    try connection.wait(.bus, "GetId")
  }

  /// The bus sees the relay's process.
  package func relayID() throws -> Int32 {
    try session.processID(of: connection.uniqueName ?? Endpoint.bus.name)
  }

  package func read(_ member: MemberName = "Read", _ setting: Setting = .colorScheme) throws
    -> Value?
  {
    try connection.wait(.portal, member, setting.arguments).first
  }

  package func waitForSignals(_ values: [UInt32]) throws {
    try session.wait(for: "\(values), not \(signals)") { signals.map(\.value) == values }
  }
}

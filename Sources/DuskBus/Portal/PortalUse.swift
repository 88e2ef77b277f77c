import DBus
import Linux

extension Connection {
  private static let patience = Duration.seconds(2)

  /// Whether a restart of the portal would end a screen share. It waits for the answers, and asks
  /// the portal nothing, since that may hang.
  ///
  /// A share is a session at a backend, but so is an app's set of shortcuts, and a session does not
  /// say what it is for. PipeWire tells the two apart; where it cannot be asked, any session counts.
  package func isSharingScreen(_ environment: Environment) -> Bool {
    guard runningBackends.contains(where: castsAndHasSession) else { return false }
    // Otherwise it would ask the portal for real-time priority.
    let environment = environment.adding(["DISABLE_RTKIT": "1"])
    let nodes = try? Process.output(
      of: ["pw-cli", "list-objects", "Node"], environment: environment, limit: Self.patience)
    guard let nodes, nodes.status == .exited(0) else { return true }
    return Self.hasScreenStream(in: nodes.text)
  }

  /// The portal's backends that are on the bus. It waits for the answer.
  package var runningBackends: [BusName] {
    let names = try? wait(.bus, "ListNames", timeout: Self.patience).first?.elements
    return (names ?? []).compactMap(\.busName)
      .filter { $0.description.hasPrefix(Endpoint.backendNamespace + ".") }
      .sorted { $0.description < $1.description }
  }

  /// From `pw-cli list-objects`. A camera is a source of video too, and has that role.
  package static func hasScreenStream(in listing: String) -> Bool {
    let lines = listing.parts("\n").map(\.trimmed)
    return lines.split { $0.hasPrefix("id ") }.contains { node in
      ["Video/Source", "Stream/Output/Video"].contains { node.contains("media.class = \"\($0)\"") }
        && !node.contains("media.role = \"Camera\"")
    }
  }

  /// Whether an app waits for the portal's answer, as it does for a dialog's. A portal that hangs
  /// could give none anyway.
  package var hasOpenRequest: Bool {
    description(of: "/org/freedesktop/portal/desktop/request", at: Endpoint.portal.name)
      .contains(text: "<node name=")
  }

  private func castsAndHasSession(_ backend: BusName) -> Bool {
    description(of: "/org/freedesktop/portal/desktop/session", at: backend).contains(
      text: "<node name=")
      && description(of: Endpoint.portal.path, at: backend).contains(
        text: "impl.portal.ScreenCast\"")
  }

  private func description(of path: ObjectPath, at name: BusName) -> String {
    let object = Endpoint(name: name, path: path, interface: "org.freedesktop.DBus.Introspectable")
    let reply = try? wait(object, "Introspect", timeout: Self.patience, autoStart: false)
    return reply?.first?.string ?? ""
  }
}

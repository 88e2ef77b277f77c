import DBus
import DuskBus
import Linux

/// What systemd says of the portal's unit.
package struct PortalUnit {
  private let bus: Connection

  /// Nil unless systemd is what starts the portal.
  package init?(on bus: Connection) {
    guard bus.state(ofUnitFile: Endpoint.portalUnit) != nil else { return nil }
    self.bus = bus
  }

  /// Why systemd would refuse to start it now, if it would.
  package var obstacle: String? {
    if property("LoadState")?.string == "masked" { return "its unit is masked" }
    let inactive = property("Requisite")?.elements.compactMap(\.string).first {
      bus.property("ActiveState", of: .unit($0))?.string != "active"
    }
    return inactive.map { "its unit needs \($0), which is not active" }
  }

  var mainProcess: Int32? {
    property("MainPID", "Service")?.uint32.flatMap(Int32.init(exactly:))
  }

  var isStarted: Bool { ["activating", "active"].contains(property("ActiveState")?.string) }

  /// For one that has started before systemd knew the display. Its backends have failed, and the bus
  /// would wait minutes for them before it asked again.
  func restartWithBackends() throws {
    let filters: [Value] = [
      .strings(["failed", "activating"]), .strings(["xdg-desktop-portal-*"]),
    ]
    let backends = try bus.wait(.systemd, "ListUnitsByPatterns", filters).first?.elements ?? []
    for name in backends.compactMap(\.elements.first) + [.string(Endpoint.portalUnit)] {
      try bus.wait(.systemd, "RestartUnit", [name, .string("replace")])
    }
  }

  var sparesOpenedApps: Bool { property("KillMode", "Service")?.string == "process" }

  /// The command that it would have without our drop-in. It is looked up at each start, since an
  /// upgrade may change it.
  package func ownCommand(in environment: Environment) -> [String]? {
    let files =
      [property("FragmentPath")].compactMap { $0 } + (property("DropInPaths")?.elements ?? [])
    let lines = files.compactMap { $0.string.flatMap(KeyFile.init(path:)) }.flatMap(\.entries)
      .filter { $0.key == "ExecStart" && !$0.value.isEmpty }.map(\.value)
    guard let line = lines.last(where: { !$0.contains(text: FrontFiles.scriptName) }) else {
      return nil
    }
    let command = ExecLine.split(line).flatMap { word -> [String] in
      if let name = word.after(prefix: "${")?.before(suffix: "}") {
        return [environment[name] ?? ""]
      }
      return word.after(prefix: "$").map { environment[$0]?.words ?? [] } ?? [word]
    }
    return command.first.flatMap(environment.path(of:)) == nil ? nil : command
  }

  private func property(_ name: String, _ interface: String = "Unit") -> Value? {
    bus.property(name, of: .unit(Endpoint.portalUnit, interface))
  }
}

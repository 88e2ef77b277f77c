import DBus
import DuskApps
import Linux

/// A terminal that cannot reset its colours, but has a profile for each tab. The bus says which.
///
/// Setting a profile would undo the tab's zoom, and cut its scrollback. So a sequence gives the tab a
/// colour scheme, and another its own again. From the first, the tab has a nameless copy of the profile
/// that it had then, and any later one brings that copy back. A saved session takes a copy for the
/// default profile, so only such tabs are changed.
struct Profiles {
  private static let patience = Duration.seconds(1)

  private let bus: Connection
  private let name: BusName
  private let service: String

  /// Nil if it is not on our bus.
  init?(of terminal: OpenTerminal, on bus: Connection?) {
    guard let bus, let service = terminal.kind.list("Profiles").first,
      let name = ["\(service)-\(terminal.pid)", service].compactMap(BusName.init(validating:))
        .first(where: { bus.processID(of: $0) == terminal.pid })
    else { return nil }
    (self.bus, self.name, self.service) = (bus, name, service)
  }

  /// By the first program of each tab, the name of its profile. That is empty for a copy.
  var names: [Int32: String] {
    var names: [Int32: String] = [:]
    for path in paths(of: "Session") {
      guard let pid = try? call("Session", "processId", at: path)?.int32,
        let profile = try? call("Session", "profile", at: path)?.string
      else { break }
      names[pid] = profile
    }
    return names
  }

  /// Without one that an editor has made and was not told to keep.
  var saved: [String] { askWindow("profileList")?.elements.compactMap(\.string) ?? [] }

  var defaultName: String? { askWindow("defaultProfile")?.string }

  /// A tab that was opened for a command has a copy of it.
  func hasDefault(named name: String, inTabOf pid: Int32, _ terminal: OpenTerminal) -> Bool {
    guard name.isEmpty else { return name == defaultName }
    return terminal.hasUsualSettings && terminal.process.arguments.contains("-e")
      && (try? call("Session", "processId", at: "/Sessions/1")?.int32) == pid
  }

  private func askWindow(_ member: MemberName) -> Value? {
    paths(of: "Window").first.flatMap { try? call("Window", member, at: $0) }
  }

  private func paths(of kind: String) -> [String] {
    let folder = Endpoint(
      name: name, path: ObjectPath(stringLiteral: "/\(kind)s"),
      interface: "org.freedesktop.DBus.Introspectable")
    let xml = (try? bus.wait(folder, "Introspect", timeout: Self.patience))?.first?.string ?? ""
    return xml.parts("<").compactMap { $0.after(prefix: "node name=\"")?.cut(at: "\"") }.map {
      "/\(kind)s/\($0.before)"
    }
  }

  private func call(_ kind: String, _ member: MemberName, at path: String) throws -> Value? {
    guard let path = ObjectPath(validating: path) else { return nil }
    let object = Endpoint(
      name: name, path: path, interface: InterfaceName(stringLiteral: "\(service).\(kind)"))
    return try bus.wait(object, member, timeout: Self.patience, autoStart: false).first
  }
}

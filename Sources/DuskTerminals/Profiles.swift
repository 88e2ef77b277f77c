import DBus
import DuskApps
import DuskCore
import Linux

/// A terminal that cannot reset its colours, but has a profile for each tab. A sequence gives a tab a
/// colour scheme, and a call on the bus gives it its profile back.
struct Profiles {
  struct Tab: Equatable {
    let path: String
    let profile: String
  }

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

  /// By the first program of each. A tab has a profile with no name once it shows our colours, or if
  /// it was opened for a command.
  var tabs: [Int32: Tab] {
    var tabs: [Int32: Tab] = [:]
    for path in paths(of: "Session") {
      guard let pid = try? call("Session", "processId", at: path)?.int32,
        let profile = try? call("Session", "profile", at: path)?.string
      else { break }
      tabs[pid] = Tab(path: path, profile: profile)
    }
    return tabs
  }

  var defaultProfile: String? {
    paths(of: "Window").first.flatMap { try? call("Window", "defaultProfile", at: $0)?.string }
  }

  func restore(_ tab: Tab) throws {
    try call("Session", "setProfile", at: tab.path, [.string(tab.profile)])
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

  @discardableResult
  private func call(
    _ kind: String, _ member: MemberName, at path: String, _ arguments: [Value] = []
  ) throws -> Value? {
    guard let path = ObjectPath(validating: path) else { return nil }
    let object = Endpoint(
      name: name, path: path, interface: InterfaceName(stringLiteral: "\(service).\(kind)"))
    return try bus.wait(object, member, arguments, timeout: Self.patience, autoStart: false).first
  }
}

/// The files from which such a terminal takes our palettes. It remembers one by its name.
struct ColorSchemeFiles {
  private static let prefix = "duskd-"
  private static let suffix = ".colorscheme"

  private let folder: String

  init?(of kind: KnownTerminal, _ folders: Folders) {
    guard let name = kind.list("ColorSchemes").first else { return nil }
    folder = "\(folders.data)/\(name)"
  }

  static func name(_ digest: String) -> String { prefix + digest }

  func add(_ palette: TerminalPalette) throws(SystemError) {
    let path = "\(folder)/\(Self.name(palette.digest))\(Self.suffix)"
    guard !Files.exists(path) else { return }
    let indexed = (0..<8).map { ("Color\($0)", palette.indexed[$0], palette.indexed[$0 + 8]) }
    let all =
      indexed + [
        ("Foreground", palette.text, palette.text),
        ("Background", palette.background, palette.background),
      ]
    let groups = all.flatMap { [($0, $1), ($0 + "Faint", $1), ($0 + "Intense", $2)] }.map {
      "[\($0)]\nColor=\($1.channels.map(String.init).joined(separator: ","))\n"
    }
    let title = "[General]\nDescription=duskd's \(palette.background.side.rawValue) colours\n"
    try Files.replace(path, with: (title + groups.joined()).rawBytes, durably: false)
  }

  func removeAll(but digests: Set<String>) {
    for name in Files.names(in: folder) {
      guard let digest = name.after(prefix: Self.prefix)?.before(suffix: Self.suffix),
        UInt64(digest, radix: 16) != nil, !digests.contains(digest)
      else { continue }
      try? Files.remove("\(folder)/\(name)")
    }
  }
}

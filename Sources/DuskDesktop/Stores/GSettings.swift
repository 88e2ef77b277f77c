import DBus
import DuskCore
import Linux
import Synchronization

/// A key in GSettings whose value is a string. `gsettings` writes it, but cannot say whether a key
/// is set, so it is read from dconf's file.
struct GSettingsKey: Hashable, Sendable {
  static let colorScheme = GSettingsKey.interface("color-scheme")
  static let gtkTheme = GSettingsKey.interface("gtk-theme")
  static let iconTheme = GSettingsKey.interface("icon-theme")
  static let cursorTheme = GSettingsKey.interface("cursor-theme")

  let schema: String
  let name: String
  /// In dconf. That of most schemas follows from their names.
  let folder: String

  init(schema: String, folder: String? = nil, name: String) {
    (self.schema, self.name) = (schema, name)
    self.folder = folder ?? "/\(schema.escaping([".": "/"]))/"
  }

  var path: String { folder + name }

  private static func interface(_ name: String) -> GSettingsKey {
    GSettingsKey(schema: "org.gnome.desktop.interface", name: name)
  }
}

extension ChangeNotice {
  static func dconf(below folder: String) -> ChangeNotice {
    let writer = Endpoint(
      name: "ca.desrt.dconf", path: "/ca/desrt/dconf/Writer/user",
      interface: "ca.desrt.dconf.Writer")
    return .signal(writer, ["Notify"], filter: ("arg0path", folder))
  }
}

final class GSettings {
  /// What the keys' defaults come from.
  private struct Origin: Hashable {
    let desktopNames: [String]
    let revisions: [[Int]?]
  }

  /// Of the keys that were not set when `gsettings` was asked. Asking takes as long as a write, so
  /// the answers outlast a job.
  private static let defaults = Mutex<[Origin: [GSettingsKey: String]]>([:])

  private unowned let session: DesktopSession
  private var file: (revision: [Int]?, table: GVariantFile)?

  init(in session: DesktopSession) { self.session = session }

  /// Nil if it is not set.
  func usersValue(of key: GSettingsKey) throws -> String? {
    guard path != nil else { return try listing(of: key.schema)[key.name] }
    return try table.value(at: key.path).map { String(bytes: $0.prefix { $0 != 0 }) }
  }

  func isOn(_ key: GSettingsKey) throws -> Bool { try table.value(at: key.path)?.first == 1 }

  func isFalseAnywhere(_ name: String, below folder: String) throws -> Bool {
    try table.values(named: name, below: folder).contains { $0.first == 0 }
  }

  func strings(named name: String, below folder: String) throws -> [String] {
    try table.values(named: name, below: folder).map { String(bytes: $0.prefix { $0 != 0 }) }
  }

  /// Without running a tool, and so on any desktop.
  func mentions(_ item: String, in key: GSettingsKey) throws -> Bool {
    try table.value(at: key.path).map { String(bytes: $0).parts("\0").contains(item) } == true
  }

  /// For a list of plain names.
  func list(_ key: GSettingsKey, in environment: Environment? = nil) throws -> [String] {
    let parts = try session.run(["gsettings", "get", key.schema, key.name], in: environment).parts(
      "'", keepingEmpty: true)
    return stride(from: 1, to: parts.count, by: 2).map { parts[$0] }
  }

  /// A list that is the default one is unset.
  func setList(_ key: GSettingsKey, to names: [String]) throws {
    let isDefault =
      try names == list(key, in: session.environment.adding(["GSETTINGS_BACKEND": "memory"]))
    let text = "[\(names.map { "'\($0)'" }.joined(separator: ", "))]"
    try session.runOnBus(
      ["gsettings", isDefault ? "reset" : "set", key.schema, key.name] + (isDefault ? [] : [text]))
  }

  /// Nil if the schema lacks the key.
  func value(of key: GSettingsKey) throws -> RoleValue? {
    if let value = try usersValue(of: key) {
      return RoleValue(name: value, keys: [key.path: value])
    }
    var defaults = Self.defaults.withLock { $0[origin] ?? [:] }
    if defaults[key] == nil {
      for (name, value) in try listing(of: key.schema) {
        let listed = GSettingsKey(schema: key.schema, folder: key.folder, name: name)
        if try table.value(at: listed.path) == nil { defaults[listed] = value }
      }
      Self.defaults.withLock { $0 = [origin: defaults] }
    }
    return defaults[key].map { RoleValue(name: $0, keys: [:]) }
  }

  /// Nil unsets it.
  func set(_ key: GSettingsKey, to value: String?) throws {
    guard try usersValue(of: key) != value else { return }
    let quoted = value.map { "'\($0.escaping(["\\": "\\\\", "'": "\\'"]))'" }
    let arguments =
      [value == nil ? "reset" : "set", key.schema, key.name] + [quoted].compactMap { $0 }
    try session.runOnBus(["gsettings"] + arguments)
  }

  private lazy var origin: Origin = {
    let schemas =
      session.folders.allData.map { $0 + "/glib-2.0/schemas" }
      + (session.environment["GSETTINGS_SCHEMA_DIR"]?.parts(":") ?? [])
    let files = schemas.map { $0 + "/gschemas.compiled" } + ["/etc/dconf/db"]
    return Origin(
      desktopNames: session.environment.desktops, revisions: files.map(Files.revision(of:)))
  }()

  /// Of dconf's file. Nil where the settings are kept elsewhere, and every key then counts as set.
  private lazy var path: String? = {
    guard session.environment["GSETTINGS_BACKEND"] ?? "dconf" == "dconf" else { return nil }
    let name = session.environment["DCONF_PROFILE"] ?? "user"
    let profiles =
      name.hasPrefix("/")
      ? [name] : (["/etc"] + session.folders.allData).map { "\($0)/dconf/profile/\(name)" }
    let profile = profiles.lazy.compactMap(Files.text).first ?? "user-db:user"
    return profile.words.lazy.compactMap { $0.after(prefix: "user-db:") }.first
      .map { "\(session.folders.config)/dconf/\($0)" }
  }()

  private var table: GVariantFile {
    get throws {
      guard let path else { return GVariantFile([]) }
      let revision = Files.revision(of: path)
      if let file, file.revision == revision { return file.table }
      let table = revision == nil ? GVariantFile([]) : try GVariantFile(path: path)
      file = (revision, table)
      return table
    }
  }

  private func listing(of schema: String) throws -> [String: String] {
    var values: [String: String] = [:]
    for line in try session.run(["gsettings", "list-recursively", schema]).parts("\n") {
      guard let (name, text) = line.after(prefix: schema + " ")?.cut(at: " ") else { continue }
      values[name] = text.after(prefix: "'")?.before(suffix: "'")
    }
    return values
  }
}

import DuskCore
import Posix
import Text

/// A key in GSettings whose value is a string. `gsettings` writes it, but cannot say whether a key
/// is set, so it is read from dconf's file.
struct GSettingsKey: Hashable, Sendable {
  static let colorScheme = GSettingsKey.interface("color-scheme")
  static let gtkTheme = GSettingsKey.interface("gtk-theme")
  static let iconTheme = GSettingsKey.interface("icon-theme")
  static let cursorTheme = GSettingsKey.interface("cursor-theme")

  let schema: String
  let name: String

  var path: String { "/\(schema.escaping([".": "/"]))/\(name)" }

  private static func interface(_ name: String) -> GSettingsKey {
    GSettingsKey(schema: "org.gnome.desktop.interface", name: name)
  }
}

final class GSettings {
  private unowned let session: DesktopSession
  private var file: (revision: [Int]?, table: GVariantFile)?
  /// For the keys that were not set when `gsettings` was asked.
  private var defaults: [GSettingsKey: String] = [:]

  init(in session: DesktopSession) { self.session = session }

  /// Nil if it is not set.
  func usersValue(of key: GSettingsKey) throws -> String? {
    guard path != nil else { return try listing(of: key.schema)[key.name] }
    return try table.value(at: key.path).map { String(bytes: $0.prefix { $0 != 0 }) }
  }

  func isOn(_ key: GSettingsKey) throws -> Bool { try table.value(at: key.path)?.first == 1 }

  /// Nil if the schema lacks the key.
  func value(of key: GSettingsKey) throws -> RoleValue? {
    if let value = try usersValue(of: key) {
      return RoleValue(name: value, keys: [key.path: value])
    }
    if defaults[key] == nil {
      for (name, value) in try listing(of: key.schema) {
        let listed = GSettingsKey(schema: key.schema, name: name)
        if try table.value(at: listed.path) == nil { defaults[listed] = value }
      }
    }
    return defaults[key].map { RoleValue(name: $0, keys: [:]) }
  }

  /// Nil unsets it.
  func set(_ key: GSettingsKey, to value: String?) throws {
    guard try usersValue(of: key) != value else { return }
    let quoted = value.map { "'\($0.escaping(["\\": "\\\\", "'": "\\'"]))'" }
    let arguments =
      [value == nil ? "reset" : "set", key.schema, key.name] + [quoted].compactMap { $0 }
    // dconf writes through a service on the bus.
    try session.run(
      (session.bus == nil ? ["dbus-run-session", "--"] : []) + ["gsettings"] + arguments)
  }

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

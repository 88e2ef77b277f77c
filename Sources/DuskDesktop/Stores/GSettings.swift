import CGio
import DuskCore
import Linux

/// A key in GSettings.
struct GSettingsKey: Hashable, Sendable {
  static let colorScheme = GSettingsKey.interface("color-scheme")
  static let gtkTheme = GSettingsKey.interface("gtk-theme")
  static let iconTheme = GSettingsKey.interface("icon-theme")
  static let cursorTheme = GSettingsKey.interface("cursor-theme")
  static let xappColorScheme = GSettingsKey(schema: "org.x.apps.portal", name: "color-scheme")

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

/// The user's settings, as GIO has them. A key whose schema is not installed reads as nothing.
final class GSettings {
  private typealias Handle = UnsafeMutablePointer<CGio.GSettings>

  /// By schema and folder. They are kept, since dconf asks the bus for signals each time that one is made.
  private var opened: [String: Handle] = [:]

  deinit { for settings in opened.values { g_object_unref(settings) } }

  /// Nil if it is not set.
  func usersValue(of key: GSettingsKey) -> String? {
    read(key, by: g_settings_get_user_value, as: "s", text(of:))
  }

  /// The user's, or else the default.
  func value(of key: GSettingsKey) -> RoleValue? {
    if let value = usersValue(of: key) { return RoleValue(name: value, keys: [key.path: value]) }
    return read(key, as: "s", text(of:)).map { RoleValue(name: $0, keys: [:]) }
  }

  func isOn(_ key: GSettingsKey) -> Bool { read(key, as: "b", g_variant_get_boolean) ?? 0 != 0 }

  func list(_ key: GSettingsKey) -> [String] { read(key, as: "as", texts(of:)) ?? [] }

  /// All of the schema's keys.
  func keys(of schema: String) -> [GSettingsKey] {
    guard let found = lookUp(schema) else { return [] }
    defer { g_settings_schema_unref(found) }
    let names = g_settings_schema_list_keys(found)
    defer { g_strfreev(names) }
    return (0..<Int(g_strv_length(names))).compactMap { names?[$0] }
      .map { GSettingsKey(schema: schema, name: String(cString: $0)) }
  }

  /// Nil unsets it.
  func set(_ key: GSettingsKey, to value: String?) throws {
    try prepare(key, to: value)
    apply()
  }

  /// The same, but only this process sees it before `apply`.
  func prepare(_ key: GSettingsKey, to value: String?) throws {
    if usersValue(of: key) != value { try write(key, value.map { g_variant_new_string($0) }) }
  }

  /// Returns once the backend has the writes, or has failed. Only a new reading tells which.
  func apply() {
    for settings in opened.values { g_settings_apply(settings) }
    g_settings_sync()
  }

  /// Nil if it is not set.
  func usersFlag(_ key: GSettingsKey) -> Bool? {
    read(key, by: g_settings_get_user_value, as: "b", g_variant_get_boolean).map { $0 != 0 }
  }

  /// Nil unsets it.
  func setFlag(_ key: GSettingsKey, to isOn: Bool?) throws {
    guard usersFlag(key) != isOn else { return }
    try write(key, isOn.map { g_variant_new_boolean($0 ? 1 : 0) })
    apply()
  }

  /// A list that is the default one is unset.
  func setList(_ key: GSettingsKey, to names: [String]) throws {
    let isDefault = read(key, by: g_settings_get_default_value, as: "as", texts(of:)) == names
    let items = isDefault ? [] : names.map { g_variant_new_string($0) }
    let type = g_variant_type_checked_("s")
    try write(key, isDefault ? nil : g_variant_new_array(type, items, gsize(items.count)))
    apply()
    guard list(key) == names else { throw InputError("GSettings did not take \(key.name)") }
  }

  private func write(_ key: GSettingsKey, _ value: OpaquePointer?) throws {
    guard let settings = open(key) else {
      throw InputError("the schema \(key.schema) is not installed, or lacks \(key.name)")
    }
    // There, this process alone would read what it has written.
    let backend = UnsafeMutableRawPointer(g_settings_backend_get_default())
    guard
      g_type_check_instance_is_a(
        backend?.assumingMemoryBound(to: GTypeInstance.self),
        g_type_from_name("GMemorySettingsBackend")) == 0
    else {
      throw InputError("GSettings keeps nothing here; install dconf, and unset GSETTINGS_BACKEND")
    }
    guard g_settings_is_writable(settings, key.name) != 0 else {
      throw InputError("\(key.name) is locked, or its file cannot be written")
    }
    if let value {
      g_settings_set_value(settings, key.name, value)
    } else {
      g_settings_reset(settings, key.name)
    }
  }

  private func read<Result>(
    _ key: GSettingsKey,
    by get: (Handle?, UnsafePointer<CChar>?) -> OpaquePointer? = g_settings_get_value,
    as type: String, _ convert: (OpaquePointer?) -> Result
  ) -> Result? {
    guard let settings = open(key), let value = get(settings, key.name) else { return nil }
    defer { g_variant_unref(value) }
    return String(cString: g_variant_get_type_string(value)) == type ? convert(value) : nil
  }

  /// GIO ends the process for a schema or a key that is not there, and for a folder of the wrong form.
  private func open(_ key: GSettingsKey) -> Handle? {
    guard let schema = lookUp(key.schema) else { return nil }
    defer { g_settings_schema_unref(schema) }
    let folder = g_settings_schema_get_path(schema).map { String(cString: $0) } ?? key.folder
    let isFolder = folder.hasPrefix("/") && folder.hasSuffix("/") && !folder.contains(text: "//")
    guard isFolder, g_settings_schema_has_key(schema, key.name) != 0 else { return nil }
    if opened[key.schema + folder] == nil, let settings = g_settings_new_full(schema, nil, folder) {
      g_settings_delay(settings)
      opened[key.schema + folder] = settings
    }
    return opened[key.schema + folder]
  }

  private func lookUp(_ schema: String) -> OpaquePointer? {
    g_settings_schema_source_get_default().flatMap {
      g_settings_schema_source_lookup($0, schema, 1)
    }
  }

  private func text(of value: OpaquePointer?) -> String {
    String(cString: g_variant_get_string(value, nil))
  }

  private func texts(of list: OpaquePointer?) -> [String] {
    (0..<g_variant_n_children(list)).map { index in
      let item = g_variant_get_child_value(list, index)
      defer { g_variant_unref(item) }
      return text(of: item)
    }
  }
}

import DuskCore
import Linux

extension MATE: CommandKeys {
  /// As its Control Center names them. There is no list of them, and GSettings can make none.
  private static let ids = (0..<64).map { "custom\($0)" }
  private static let fields = ["binding", "action", "name"]

  var builtInKeys: [KeyBinding] {
    session.gsettings.bindings(
      in: [
        "Marco.global-keybindings", "Marco.window-keybindings", "SettingsDaemon.plugins.media-keys",
      ]
      .map { "org.mate." + $0 })
  }

  func commandKeys() -> [CommandKey] {
    Self.ids.compactMap { id in
      let texts = Self.fields.map { session.gsettings.usersValue(of: key($0, of: id)) }
      guard texts.contains(where: { $0 != nil }) else { return nil }
      return CommandKey(
        id: id, chords: [texts[0] ?? ""].compactMap(Chord.init), command: texts[1] ?? "")
    }
  }

  func add(_ chord: Chord, for shortcut: Shortcut) throws {
    let used = commandKeys().map(\.id)
    guard let id = Self.ids.first(where: { !used.contains($0) }) else {
      throw InputError(
        "MATE has \(used.count) custom shortcuts; remove one to make room for duskd's")
    }
    // Its daemon takes no key that has Super by that name.
    try write(
      [chord.accelerator(withSuperAs: "Mod4"), shortcut.ownCommand, shortcut.title], to: id)
  }

  func remove(_ entry: CommandKey) throws { try write([nil, nil, nil], to: entry.id) }

  /// In one write, since its daemon drops an entry that it finds half made.
  private func write(_ texts: [String?], to id: String) throws {
    for (name, text) in zip(Self.fields, texts) {
      try session.gsettings.prepare(key(name, of: id), to: text)
    }
    session.gsettings.apply()
  }

  private func key(_ name: String, of id: String) -> GSettingsKey {
    GSettingsKey(
      schema: "org.mate.control-center.keybinding", folder: "/org/mate/desktop/keybindings/\(id)/",
      name: name)
  }
}

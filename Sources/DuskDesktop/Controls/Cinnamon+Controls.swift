import DuskCore
import Linux

extension Cinnamon: CommandKeys {
  private static let schema = "org.cinnamon.desktop.keybindings"
  private static let list = GSettingsKey(schema: schema, name: "custom-list")

  var hasCoreGrabs: Bool { false }

  var builtInKeys: [KeyBinding] {
    // Each applet and extension keeps its own in a file, with "::" between them.
    let folders = Files.paths(in: [session.folders.config + "/cinnamon/spices"]).values
    let ofSpices = folders.flatMap { Files.paths(in: [$0]).values }.compactMap(Files.text)
      .flatMap { $0.parts("\n") }.compactMap { $0.trimmed.after(prefix: #""value": "<"#) }
      .flatMap { $0.escaping(["\"": ":"]).parts(":") }.compactMap(Chord.init)
    return ofSpices.map { KeyBinding($0) }
      + session.gsettings.bindings(in: [
        Self.schema, Self.schema + ".wm", Self.schema + ".media-keys",
        "org.cinnamon.muffin.keybindings",
      ])
  }

  func commandKeys() -> [CommandKey] {
    let settings = session.gsettings
    return settings.list(Self.list).map {
      CommandKey(
        id: $0, chords: settings.list(key("binding", of: $0)).compactMap(Chord.init),
        command: settings.value(of: key("command", of: $0))?.name ?? "")
    }
  }

  /// Its settings take every id for `custom` and a number. It reads the entries when the list changes.
  func add(_ chord: Chord, for shortcut: Shortcut) throws {
    let settings = session.gsettings
    let ids = settings.list(Self.list)
    let id = (0...).lazy.map { "custom\($0)" }.first { !ids.contains($0) } ?? ""
    try settings.set(key("name", of: id), to: shortcut.title)
    try settings.set(key("command", of: id), to: shortcut.ownCommand)
    try settings.setList(key("binding", of: id), to: [chord.accelerator])
    try settings.setList(Self.list, to: ids + [id])
  }

  func remove(_ entry: CommandKey) throws {
    let settings = session.gsettings
    try settings.setList(Self.list, to: settings.list(Self.list).filter { $0 != entry.id })
    try settings.setList(key("binding", of: entry.id), to: [])
    for name in ["name", "command"] { try settings.set(key(name, of: entry.id), to: nil) }
  }

  private func key(_ name: String, of id: String) -> GSettingsKey {
    GSettingsKey(
      schema: Self.schema + ".custom-keybinding",
      folder: "/org/cinnamon/desktop/keybindings/custom-keybindings/\(id)/", name: name)
  }
}

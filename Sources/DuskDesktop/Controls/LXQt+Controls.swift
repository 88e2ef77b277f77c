import DBus
import DuskCore
import Linux

extension LXQt: CommandKeys {
  private static let file = "lxqt/globalkeyshortcuts.conf"
  private static let keeper = Endpoint(
    name: "org.lxqt.global_key_shortcuts", path: "/daemon",
    interface: "org.lxqt.global_key_shortcuts.daemon")

  /// Without its keeper of keys, the window manager has to run the commands.
  package func edit(for keys: [(Shortcut, Chord)]) -> (place: String, lines: [String])? {
    session.isRunning(Self.keeper.name) && session.display["WAYLAND_DISPLAY"] == nil
      ? nil : Compositor(session: session).edit(for: keys)
  }

  func commandKeys() throws -> [CommandKey] {
    guard session.isRunning(Self.keeper.name) else { return [] }
    return try (ask("getAllActions").first?.elements ?? []).compactMap { action in
      guard case .entry(.uint64(let id), let facts) = action else { return nil }
      // The chord, the description, the kind, and what it does.
      let texts = facts.elements.compactMap(\.string)
      guard texts.count == 4 else { return nil }
      let shortcut = texts[1].hasSuffix(Shortcut.titleMark) ? Shortcut(doneBy: texts[3]) : nil
      let isPresent = texts[3].contains(text: Shortcut.duskctl)
      return CommandKey(
        id: "\(id)", chords: [texts[0]].compactMap(Chord.init),
        command: shortcut.map { isPresent ? $0.ownCommand : $0.command("'/duskctl'") } ?? texts[3])
    }
  }

  func add(_ chord: Chord, for shortcut: Shortcut) throws {
    let names = chord.names([.super: "Meta", .ctrl: "Control"]) + [chord.keysym]
    try ask(
      "addCommandAction",
      [
        .string(names.joined(separator: "+")), .string(Shortcut.duskctl),
        .strings(shortcut.arguments), .string(shortcut.title),
      ])
  }

  func remove(_ entry: CommandKey) throws {
    try ask("removeAction", [.uint64(UInt64(entry.id) ?? 0)])
  }

  /// While it runs, it would write its file again from memory.
  package func removeControls() throws {
    guard !session.isRunning(Self.keeper.name) else { return try bind([:]) }
    let entries = KeyFile(path: "\(session.folders.config)/\(Self.file)")?.entries ?? []
    let ours = entries.filter { $0.key == "Comment" && $0.value.contains(text: Shortcut.titleMark) }
      .map(\.group)
    if !ours.isEmpty {
      try FilePart(Self.file) { ours.contains($0.group) }.restore([:], in: session)
    }
  }

  @discardableResult
  private func ask(_ member: MemberName, _ arguments: [Value] = []) throws -> [Value] {
    try session.bus?.wait(Self.keeper, member, arguments) ?? []
  }
}

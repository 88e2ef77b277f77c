import DBus
import DuskBus
import DuskCore
import Linux

extension Xfce: CommandKeys {
  private static let channel = "xfce4-keyboard-shortcuts"

  /// The window manager's are in the same list, with their actions for commands.
  func commandKeys() throws -> [CommandKey] {
    // Asking would start the service, on a desktop that may have no use for it.
    let saved = session.savedXfconfValues(in: Self.channel).values
    guard
      session.isRunning(Endpoint.xfconf.name)
        || saved.contains(where: { Shortcut(doneBy: $0) != nil })
    else { return [] }
    return try session.xfconfStrings(in: Self.channel).filter { $0.key.contains(text: "/custom/") }
      .map { CommandKey(id: $0, chords: [$0.baseName].compactMap(Chord.init), command: $1) }
  }

  func add(_ chord: Chord, for shortcut: Shortcut) throws {
    try XfconfProperty(channel: Self.channel, name: "/commands/custom/" + chord.accelerator)
      .write(shortcut.ownCommand, in: session)
  }

  func remove(_ entry: CommandKey) throws {
    try XfconfProperty(channel: Self.channel, name: entry.id).write(nil, in: session)
  }
}

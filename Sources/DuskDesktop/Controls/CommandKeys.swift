import DuskCore
import Linux

/// A desktop's entry that runs a command at a key.
struct CommandKey {
  /// As the desktop knows it.
  let id: String
  let chords: [Chord]
  let command: String
  /// Ours name duskctl by its whole path, in quotes.
  var isOurs: Bool { Shortcut.allCases.contains { command.hasSuffix($0.command("/duskctl'")) } }
}

/// A desktop on which duskd's keys are such entries, among the user's.
protocol CommandKeys: DesktopControls {
  func commandKeys() throws -> [CommandKey]
  func add(_ chord: Chord, for shortcut: Shortcut) throws
  func remove(_ entry: CommandKey) throws
  /// Its own keys, as far as its settings have them.
  var builtInKeys: [KeyBinding] { get }
  /// Whether its programs hold keys in the way that the X server can tell of.
  var hasCoreGrabs: Bool { get }
}

extension CommandKeys {
  var builtInKeys: [KeyBinding] { [] }
  var hasCoreGrabs: Bool { true }

  /// On Wayland such programs get no keys, and the compositor has to run the commands.
  private var compositor: Compositor? {
    hasCoreGrabs && session.display["WAYLAND_DISPLAY"] != nil ? Compositor(session: session) : nil
  }

  package func edit(for keys: [(Shortcut, Chord)]) -> (place: String, lines: [String])? {
    compositor?.edit(for: keys)
  }

  /// The X server knows the keys of every program, and whether an entry has taken effect.
  package func bindings(around candidates: [Chord]) throws -> [KeyBinding] {
    if let compositor { return try compositor.bindings(around: candidates) }
    let listed = try commandKeys().flatMap { entry in
      entry.chords.map {
        KeyBinding($0, for: Shortcut(doneBy: entry.command), isOurs: entry.isOurs)
      }
    }
    guard hasCoreGrabs else { return listed + builtInKeys }
    let display = try X11Display(session.display)
    let unlisted = candidates.filter { !listed.map(\.chord).contains($0) }
    return listed.filter { $0.shortcut == nil || !display.isFree($0.chord) } + builtInKeys
      + unlisted.filter { !display.isFree($0) }.map { KeyBinding($0) }
  }

  package func bind(_ keys: [Shortcut: Chord]) throws {
    let entries = try commandKeys().filter(\.isOurs)
    let settled = keys.filter { shortcut, chord in
      entries.contains { $0.chords.contains(chord) && $0.command == shortcut.ownCommand }
    }.keys
    // A second key for the same is the user's doing.
    for entry in entries where !settled.map(\.ownCommand).contains(entry.command) {
      try remove(entry)
    }
    for shortcut in Shortcut.allCases where !settled.contains(shortcut) {
      try keys[shortcut].map { try add($0, for: shortcut) }
    }
  }

  package func removeControls() throws { try bind([:]) }
}

extension Shortcut {
  static var duskctl: String { Process.executable.parentPath + "/duskctl" }

  var ownCommand: String { command(Self.duskctl.shellQuoted) }

  /// For the desktop's list of shortcuts.
  var title: String {
    let title = self == .app ? translated("Flip the Focused App") : translated("Flip the Style")
    return title + Self.titleMark
  }

  static let titleMark = " (duskd)"
}

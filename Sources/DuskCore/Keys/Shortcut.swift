import Linux

/// What duskd has a key for.
package enum Shortcut: String, CaseIterable, Transferable {
  case app, session

  /// The first that is free is taken. Ubuntu has the first of the app's for showing the desktop.
  package var usualKeys: [Chord] {
    let names =
      self == .app
      ? ["Super+Ctrl+D", "Super+Alt+D", "Super+Ctrl+N"]
      : ["Super+Shift+D", "Super+Alt+Shift+D", "Super+Shift+N"]
    return names.compactMap(Chord.init)
  }

  package var arguments: [String] { ["toggle", "--notify"] + (self == .app ? ["--focused"] : []) }

  package func command(_ duskctl: String = "duskctl") -> String {
    ([duskctl] + arguments).joined(separator: " ")
  }

  /// The one whose job a command does, in whichever syntax that stands.
  package init?(doneBy command: String) {
    guard ["duskctl", "toggle"].allSatisfy(command.contains(text:)),
      !["--app", "--pid"].contains(where: command.contains(text:))
    else { return nil }
    self = command.contains(text: "--focused") ? .app : .session
  }
}

/// What duskd.conf says of each key: a chord, or none. One that is left out is `auto`.
package typealias WantedKeys = [Shortcut: [Chord]]

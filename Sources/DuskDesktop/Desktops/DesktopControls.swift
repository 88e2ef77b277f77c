import Linux

/// The two keys, each with Super and D.
package enum Shortcut: CaseIterable, Sendable {
  case app, session

  package var title: String { self == .app ? "Super+Ctrl+D" : "Super+Shift+D" }
  package var arguments: [String] { ["toggle", "--notify"] + (self == .app ? ["--focused"] : []) }
  /// As GTK writes it.
  package var accelerator: String { self == .app ? "<Primary><Super>d" : "<Shift><Super>d" }

  package func command(_ duskctl: String = "duskctl") -> String {
    ([duskctl] + arguments).joined(separator: " ")
  }

  /// However GTK's form of it is spelt.
  func matches(_ accelerator: String) -> Bool {
    let synonyms = ["control": "primary", "ctrl": "primary", "mod4": "super"]
    func parts(_ text: String) -> Set<String> {
      Set(text.asciiLowercased.escaping(["<": " ", ">": " "]).words.map { synonyms[$0] ?? $0 })
    }
    return parts(accelerator) == parts(self.accelerator)
  }
}

/// How a desktop gets the keys and the windows' menu.
package protocol DesktopControls: InSession {
  /// Gives it the two keys, unless they are in use, and the windows' menu where it can have one.
  /// Returns what the user should know.
  func addControls(duskctl: String) throws -> [String]
  /// Takes out our own entries only, whether or not it is running.
  func removeControls() throws
  /// Those that the user has given to something else, as far as its script cannot tell.
  func shortcutsInUse() -> Set<Shortcut>
  /// How to add the keys, where duskd cannot.
  var adviceOnShortcuts: String? { get }
}

extension DesktopControls {
  package func addControls(duskctl: String) throws -> [String] {
    adviceOnShortcuts.map { [$0] } ?? []
  }
  package func removeControls() throws {}
  package func shortcutsInUse() -> Set<Shortcut> { [] }
  package var adviceOnShortcuts: String? { nil }

  func adviceOnShortcuts(under place: String) -> String {
    let (app, session) = (Shortcut.app, Shortcut.session)
    return translated(
      "For the keys, add '{command}' for {key} and '{other-command}' for {other-key} under {place}.",
      [
        "command": app.command(), "key": app.title, "other-command": session.command(),
        "other-key": session.title, "place": place,
      ])
  }
}

import DuskApps
import DuskCore

/// What is written to a terminal. None of it asks for an answer, which would come as input to the
/// program inside.
enum Sequences {
  static func saving(at place: Int) -> String { "\u{1b}[\(place)#P" }
  static func restoring(from place: Int) -> String { "\u{1b}[\(place)#Q" }

  /// The palette comes first, since xterm repaints only for the others. 17 and 19 are the selection's.
  static func setting(_ palette: TerminalPalette, in kind: KnownTerminal) -> String {
    var colors = palette.indexed.enumerated().map { ("4;\($0)", $1) }
    if kind.hasBoldColor { colors.append(("5;0", palette.text)) }
    colors += [("17", palette.text), ("19", palette.background), ("12", palette.cursor)]
    colors += [("10", palette.text), ("11", palette.background)]
    return colors.map { command("\($0);rgb:\($1.digits.joined(separator: "/"))") }.joined()
  }

  static func resetting(_ kind: KnownTerminal) -> String {
    (["104"] + (kind.hasBoldColor ? ["105;0"] : []) + ["117", "119", "112", "110", "111"])
      .map(command).joined()
  }

  /// For a terminal with profiles. Nil for a name that would end the sequence, or add a setting.
  static func choosing(colorScheme name: String) -> String? {
    let isPlain = !name.unicodeScalars.contains {
      $0 == ";" || $0.value < 0x20 || (0x7f..<0xa0).contains($0.value)
    }
    return isPlain ? command("50;ColorScheme=" + name) : nil
  }

  private static func command(_ text: String) -> String { "\u{1b}]\(text)\u{1b}\\" }
}

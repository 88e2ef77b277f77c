import DuskCore

/// What is written to a terminal. All of it is made from numbers, and none of it asks for an answer,
/// which would come as input to the program inside.
enum Sequences {
  /// The palette, the text, the background and the cursor.
  static let reset = ["104", "110", "111", "112"].map(command).joined()

  /// The palette comes first, since xterm repaints only for the others.
  static func setting(_ palette: TerminalPalette) -> String {
    let indexed = palette.indexed.enumerated().map { ("4;\($0)", $1) }
    let colors = indexed + [("10", palette.text), ("11", palette.background), ("12", palette.text)]
    return colors.map { command("\($0);rgb:\($1.digits.joined(separator: "/"))") }.joined()
  }

  /// For a terminal with profiles.
  static func choosingColorScheme(_ palette: TerminalPalette) -> String {
    command("50;ColorScheme=" + ColorSchemeFiles.name(palette.digest))
  }

  private static func command(_ text: String) -> String { "\u{1b}]\(text)\u{1b}\\" }
}

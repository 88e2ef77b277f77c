extension String {
  /// A short, printable piece of untrusted text, for a message.
  package var quoted: String {
    let start = unicodeScalars.prefix(48)
    let rest = start.endIndex == unicodeScalars.endIndex ? "" : "..."
    return "'\(String(start).printable)\(rest)'"
  }

  /// Without the control characters that could drive a terminal.
  package var printable: String {
    String(
      String.UnicodeScalarView(
        unicodeScalars.map {
          $0.value < 0x20 || (0x7f...0x9f).contains($0.value) || $0.strayByte != nil ? "?" : $0
        }))
  }

  /// As one word of a shell's command.
  package var shellQuoted: String { "'" + escaping(["'": "'\\''"]) + "'" }

  /// Replaces each scalar for which `escapes` has an entry.
  package func escaping(_ escapes: [Unicode.Scalar: String]) -> String {
    unicodeScalars.map { escapes[$0] ?? String($0) }.joined()
  }

  /// Puts each value in the place of its `{name}`. Braces in a value stay as they are.
  package func filling(_ values: [String: String]) -> String {
    parts("{", keepingEmpty: true).enumerated().map { index, part in
      guard index > 0 else { return part }
      guard let (name, rest) = part.cut(at: "}"), let value = values[name] else {
        return "{" + part
      }
      return value + rest
    }.joined()
  }
}

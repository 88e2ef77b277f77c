/// The quoting of an `Exec` value, once the key file's own escapes are undone.
package enum ExecLine {
  package static func split(_ line: String) -> [String] {
    var words: [String] = []
    var word: String?
    var quote: Unicode.Scalar?
    var isEscaped = false
    for scalar in line.unicodeScalars {
      if isEscaped {
        word = (word ?? "") + String(scalar)
        isEscaped = false
      } else if scalar == "\\", quote != "'" {
        isEscaped = true
      } else if scalar == quote {
        quote = nil
      } else if quote == nil, scalar == "\"" || scalar == "'" {
        quote = scalar
        // Two quotes with nothing between them are an empty word.
        word = word ?? ""
      } else if quote == nil, scalar.isSpace {
        if let word { words.append(word) }
        word = nil
      } else {
        word = (word ?? "") + String(scalar)
      }
    }
    return words + (word.map { [$0] } ?? [])
  }

  package static func quote(_ word: String) -> String {
    let isPlain = word.utf8.allSatisfy { $0.isLetter || $0.isDigit || "._-/=".utf8.contains($0) }
    if isPlain && !word.isEmpty { return word }
    return "\"" + word.escaping(["\"": "\\\"", "`": "\\`", "$": "\\$", "\\": "\\\\"]) + "\""
  }

  /// The command that `env A=B ...` would run.
  package static func withoutEnv(_ command: [String]) -> [String] {
    guard command.first?.parts("/").last == "env" else { return command }
    var rest = command.dropFirst()
    while let word = rest.first, word.hasPrefix("-") || word.cut(at: "=") != nil {
      rest = rest.dropFirst(["-u", "--unset", "-C", "--chdir"].contains(word) ? 2 : 1)
    }
    return Array(rest)
  }
}

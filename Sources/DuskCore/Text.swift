/// Text that cannot be used. The description names the cause and the remedy.
package struct InputError: Error, Equatable, CustomStringConvertible {
  package let description: String

  package init(_ description: String) { self.description = description }
}

extension UInt8 {
  package var isDigit: Bool { (0x30...0x39).contains(self) }
  package var isLetter: Bool { (0x61...0x7a).contains(self | 0x20) }
}

// These work on bytes and scalars: our syntax is ASCII, a combining mark must not glue a delimiter
// to its neighbour, and the standard library's substring searches would link the regex engine.
extension String {
  package init(bytes: some Collection<UInt8>) { self.init(decoding: bytes, as: UTF8.self) }

  package var asciiLowercased: String { String(bytes: utf8.map { $0.isLetter ? $0 | 0x20 : $0 }) }

  package var trimmed: String {
    var scalars = unicodeScalars[...].drop(while: \.isSpace)
    while scalars.last?.isSpace == true { scalars.removeLast() }
    return String(scalars)
  }

  /// A short, printable piece of untrusted text, for a message.
  package var quoted: String {
    let start = unicodeScalars.prefix(48)
    let printable = start.map { $0.value < 0x20 || (0x7f...0x9f).contains($0.value) ? "?" : $0 }
    let rest = start.endIndex == unicodeScalars.endIndex ? "" : "..."
    return "'\(String(String.UnicodeScalarView(printable)))\(rest)'"
  }

  package func parts(_ separator: Unicode.Scalar, keepingEmpty: Bool = false) -> [String] {
    utf8.split(omittingEmptySubsequences: !keepingEmpty) { $0 == UInt8(ascii: separator) }
      .map { String(bytes: $0) }
  }

  package var words: [String] { unicodeScalars.split(whereSeparator: \.isSpace).map(String.init) }

  /// What stands before and after the first `separator`.
  package func cut(at separator: Unicode.Scalar) -> (before: String, after: String)? {
    guard let index = utf8.firstIndex(of: UInt8(ascii: separator)) else { return nil }
    return (String(bytes: utf8[..<index]), String(bytes: utf8[index...].dropFirst()))
  }

  package func after(prefix: String) -> String? {
    utf8.starts(with: prefix.utf8) ? String(bytes: utf8.dropFirst(prefix.utf8.count)) : nil
  }

  package func before(suffix: String) -> String? {
    utf8.reversed().starts(with: suffix.utf8.reversed())
      ? String(bytes: utf8.dropLast(suffix.utf8.count)) : nil
  }

  /// Replaces each scalar for which `escapes` has an entry.
  package func escaping(_ escapes: [Unicode.Scalar: String]) -> String {
    unicodeScalars.map { escapes[$0] ?? String($0) }.joined()
  }

  /// The candidate that this is most likely a slip for.
  package func nearestMatch(in candidates: [String]) -> String? {
    let typed = Array(asciiLowercased.utf8.prefix(255))
    let scored = candidates.map { ($0, editDistance(typed, Array($0.asciiLowercased.utf8))) }
    guard let (best, distance) = scored.min(by: { $0.1 < $1.1 }) else { return nil }
    return distance <= Swift.min(3, Swift.max(1, typed.count / 3)) ? best : nil
  }
}

extension Unicode.Scalar {
  /// No-break spaces come with text pasted from web pages.
  package var isSpace: Bool {
    self == " " || (9...13).contains(value) || value == 0xa0 || value == 0x202f
  }
}

/// Insertions, deletions, substitutions and swaps of neighbours each count as one.
private func editDistance(_ left: [UInt8], _ right: [UInt8]) -> Int {
  var older: [Int] = []
  var previous = Array(0...right.count)
  for i in left.indices {
    var row = [i + 1]
    for j in right.indices {
      var cost = min(row[j] + 1, previous[j + 1] + 1, previous[j] + (left[i] == right[j] ? 0 : 1))
      if i > 0, j > 0, left[i] == right[j - 1], left[i - 1] == right[j] {
        cost = min(cost, older[j - 1] + 1)
      }
      row.append(cost)
    }
    (older, previous) = (previous, row)
  }
  return previous[right.count]
}

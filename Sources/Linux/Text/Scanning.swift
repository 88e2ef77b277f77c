import Glibc

extension UInt8 {
  package var isDigit: Bool { (0x30...0x39).contains(self) }
  package var isLetter: Bool { (0x61...0x7a).contains(self | 0x20) }
  /// Two digits, in lowercase.
  package var hex: String { String(self >> 4, radix: 16) + String(self & 15, radix: 16) }
}

// These work on bytes and scalars: our syntax is ASCII, a combining mark must not glue a delimiter
// to its neighbour, and the standard library's substring searches would link the regex engine.
extension String {
  package var asciiLowercased: String { String(bytes: utf8.map { $0.isLetter ? $0 | 0x20 : $0 }) }

  package var capitalizingFirst: String { prefix(1).uppercased() + dropFirst() }

  package var trimmed: String {
    var scalars = unicodeScalars[...].drop(while: \.isSpace)
    while scalars.last?.isSpace == true { scalars.removeLast() }
    return String(scalars)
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

  package func contains(text: String) -> Bool {
    utf8.indices.contains { utf8[$0...].starts(with: text.utf8) }
  }

  /// As the shell would match a name.
  package func matches(pattern: String) -> Bool { fnmatch(pattern, rawCString, 0) == 0 }

  package func after(prefix: String) -> String? {
    utf8.starts(with: prefix.utf8) ? String(bytes: utf8.dropFirst(prefix.utf8.count)) : nil
  }

  package func before(suffix: String) -> String? {
    utf8.reversed().starts(with: suffix.utf8.reversed())
      ? String(bytes: utf8.dropLast(suffix.utf8.count)) : nil
  }
}

extension Unicode.Scalar {
  /// No-break spaces come with text pasted from web pages.
  package var isSpace: Bool {
    self == " " || (9...13).contains(value) || value == 0xa0 || value == 0x202f
  }
}

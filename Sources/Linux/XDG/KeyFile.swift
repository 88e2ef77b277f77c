/// A freedesktop key file: a desktop entry, a service or portal file, `.flatpak-info`.
package struct KeyFile: Sendable {
  package struct Entry: Equatable, Sendable {
    package let group: String
    package let key: String
    /// As written, with escapes.
    package let value: String
    /// Counted from 0.
    package let line: Int
  }

  package private(set) var entries: [Entry] = []

  package init(_ bytes: [UInt8]) { self.init(lines: bytes.rawLines) }

  package init(lines: [[UInt8]]) {
    var group = ""
    let texts = lines.map { String(bytes: $0).trimmed }
    for (index, line) in texts.enumerated() where !line.hasPrefix("#") {
      if let name = line.after(prefix: "[")?.before(suffix: "]") {
        group = name
      } else if let (key, value) = line.cut(at: "=") {
        entries.append(Entry(group: group, key: key.trimmed, value: value.trimmed, line: index))
      }
    }
  }

  package init?(path: String) {
    guard let bytes = try? Files.read(path) else { return nil }
    self.init(bytes)
  }

  /// Only the groups' headers and `keys`. Most of a desktop entry is translations, and making text
  /// of them would take ten times as long. Line numbers mean nothing in the result.
  package init(_ bytes: [UInt8], keeping keys: [String]) {
    let keys = keys.map { Array($0.utf8) }
    let kept = bytes.split { $0 == UInt8(ascii: "\n") }.filter { line in
      let start = line.drop { $0 <= UInt8(ascii: " ") }
      let key = start.prefix { $0 != UInt8(ascii: "=") && $0 > UInt8(ascii: " ") }
      return start.first == UInt8(ascii: "[")
        || keys.contains { $0.count == key.count && $0.elementsEqual(key) }
    }
    self.init(lines: kept.map(Array.init))
  }

  /// The last entry wins, as in GLib.
  package subscript(group: String, key: String) -> String? {
    entries.last { $0.group == group && $0.key == key }.map { Self.unescape($0.value) }
  }

  package func list(_ group: String, _ key: String) -> [String]? {
    self[group, key]?.parts(";").map(\.trimmed)
  }

  package static func escape(_ value: String) -> String {
    value.escaping(["\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"])
  }

  package static func unescape(_ value: String) -> String {
    let meanings: [Unicode.Scalar: String] = [
      "s": " ", "n": "\n", "r": "\r", "t": "\t", "\\": "\\",
    ]
    var text = ""
    var isEscaped = false
    for scalar in value.unicodeScalars {
      if isEscaped {
        text += meanings[scalar] ?? "\\\(scalar)"
      } else if scalar != "\\" {
        text.unicodeScalars.append(scalar)
      }
      isEscaped = !isEscaped && scalar == "\\"
    }
    return text
  }
}

import Linux

/// Takes the edits of release 1.0 out of a portals.conf, which leaves it as it was, byte for byte.
package enum PortalConfiguration {
  private static let marker = Array("# The next line was added by 'duskctl portal enable'.".utf8)
  private static let groupMarker = Array("# This group was added by 'duskctl portal enable'.".utf8)
  private static let disabled = Array("# Before duskd: ".utf8)
  private static let group = Array("[preferred]".utf8)

  package static func withoutOurs(_ bytes: [UInt8]) -> [UInt8] {
    var lines: [[UInt8]] = []
    var rest = bytes.rawLines[...]
    while let line = rest.popFirst() {
      if line == marker, rest.first?.contains(UInt8(ascii: "=")) == true {
        rest.removeFirst()
      } else if line == groupMarker, rest.first == group {
        // Entries that the user has put in the group since still need it.
        var after = rest.dropFirst()
        while after.first == marker { after = after.dropFirst(2) }
        if after.allSatisfy(\.isEmpty) { rest.removeFirst() }
      } else {
        lines.append(line.starts(with: disabled) ? Array(line.dropFirst(disabled.count)) : line)
      }
    }
    return Array(rawLines: lines)
  }
}

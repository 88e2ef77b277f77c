import DuskCore
import Text
import XDG

/// Edits the text of a portals.conf so that the edit can be taken out again, byte for byte.
package enum PortalConfiguration {
  private static let marker = Array("# The next line was added by 'duskctl portal enable'.".utf8)
  private static let groupMarker = Array("# This group was added by 'duskctl portal enable'.".utf8)
  private static let disabled = Array("# Before duskd: ".utf8)
  private static let group = Array("[preferred]".utf8)

  package static func entry(_ backends: [String]) -> String {
    "\(BackendChoice.settingsInterface)=\(backends.joined(separator: ";"));"
  }

  /// A file without entries is not in force, and takes over those of `inForce`, which it will hide.
  package static func preferring(
    _ backends: [String], in bytes: [UInt8], hiding inForce: [UInt8] = []
  ) -> [UInt8] {
    let original = withoutOurs(bytes)
    var lines = original.rawLines
    let entries = KeyFile(lines: lines).entries.filter { $0.group == "preferred" }
    for entry in entries where entry.key == BackendChoice.settingsInterface {
      lines[entry.line] = disabled + lines[entry.line]
    }
    let ours = [marker, Array(entry(backends).utf8)]
    if let last = entries.last {
      lines.insert(contentsOf: ours, at: last.line + 1)
    } else {
      let carried = KeyFile(inForce).entries
        .filter { $0.group == "preferred" && $0.key != BackendChoice.settingsInterface }
        .flatMap { [marker, Array("\($0.key)=\($0.value)".utf8)] }
      lines.insert(
        contentsOf: [groupMarker, group] + carried + ours,
        at: lines.count - (lines.last == [] ? 1 : 0))
    }
    return Array(rawLines: lines)
  }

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

import DuskCore
import DuskLaunch
import Text
import XDG

/// Rewrites a desktop entry or D-Bus service file to go through `duskctl run`.
///
/// It only ever inserts bytes, and can tell them again, so `unwrap` gives back the original byte
/// for byte, together with any edits made since.
package enum WrappedText {
  /// What a wrapped file says about itself.
  package struct Mark: Equatable {
    /// The file that this is a copy of; nil for the user's own.
    package var source: String?
    /// Of the text as it was before wrapping.
    package var checksum: String
    /// The words of its Exec line.
    package var exec: [String]
  }

  private static let markKey = "X-Duskd-Wrapped"
  private static let sourceKey = "X-Duskd-Source"
  private static let addedKey = "X-Duskd-Added"
  private static let disabled = "X-Duskd-Was-"
  private static let mainGroups = [DesktopEntries.group, "D-BUS Service"]

  /// The main command, whether or not it is wrapped. Empty if there is none.
  package static func exec(of bytes: [UInt8]) -> [String] {
    ExecLine.split(mainGroups.lazy.compactMap { KeyFile(bytes)[$0, "Exec"] }.first ?? "")
  }

  /// Nil if a command is missing, or is one that only a shell understands. Launchers hide the entry
  /// once `program` is gone.
  package static func wrap(_ bytes: [UInt8], prefix: String, source: String?, program: String?)
    -> [UInt8]?
  {
    let file = KeyFile(bytes)
    guard
      let main = file.entries.last(where: { $0.key == "Exec" && mainGroups.contains($0.group) }),
      !main.value.isEmpty
    else { return nil }
    let isDesktopEntry = main.group == DesktopEntries.group

    var lines = bytes.rawLines
    for entry in file.entries {
      let isOurs = entry.group == main.group || entry.group.hasPrefix("Desktop Action ")
      if isOurs, entry.key == "Exec", !entry.value.isEmpty {
        guard !needsShell(ExecLine.split(KeyFile.unescape(entry.value))) else { return nil }
        lines[entry.line].insert(contentsOf: prefix.utf8, at: valueStart(lines[entry.line]))
      } else if isOurs, ["DBusActivatable", "SystemdService"].contains(entry.key) {
        // Either would make a launcher ignore Exec.
        lines[entry.line].insert(contentsOf: disabled.utf8, at: keyStart(lines[entry.line]))
      }
    }
    var added = ["\(markKey)=\(bytes.checksum)"]
    if let source { added.append("\(sourceKey)=\(KeyFile.escape(source))") }
    if isDesktopEntry, let program, file[main.group, "TryExec"] == nil {
      added += ["\(addedKey)=TryExec", "TryExec=\(KeyFile.escape(program))"]
    }
    lines.insert(contentsOf: added.map { $0.rawBytes }, at: main.line)
    return Array(rawLines: lines)
  }

  package static func unwrap(_ bytes: [UInt8]) -> [UInt8] {
    let file = KeyFile(bytes)
    guard file.entries.contains(where: { $0.key == markKey }) else {
      return bytes
    }
    var added = [markKey, sourceKey, addedKey]
    if file[DesktopEntries.group, addedKey] == "TryExec" { added.append("TryExec") }
    var lines = bytes.rawLines
    for entry in file.entries.reversed() {
      let line = lines[entry.line]
      if added.contains(entry.key), mainGroups.contains(entry.group) {
        lines.remove(at: entry.line)
      } else if line[keyStart(line)...].starts(with: disabled.utf8) {
        lines[entry.line].removeSubrange(keyStart(line)..<keyStart(line) + disabled.utf8.count)
      } else if entry.key == "Exec",
        let prefix = WrappedCommand.prefixRange(in: line[valueStart(line)...])
      {
        lines[entry.line].removeSubrange(prefix)
      }
    }
    return Array(rawLines: lines)
  }

  /// Nil if the file is not wrapped.
  package static func mark(of bytes: [UInt8]) -> Mark? {
    let file = KeyFile(bytes)
    guard let entry = file.entries.first(where: { $0.key == markKey }) else { return nil }
    return Mark(source: file[entry.group, sourceKey], checksum: entry.value, exec: exec(of: bytes))
  }

  private static func needsShell(_ words: [String]) -> Bool {
    guard let first = words.first else { return true }
    return first.cut(at: "=")?.before.utf8.contains(UInt8(ascii: "/")) == false
      || first.hasPrefix("(") || ["cd", "exec", "export", "if", "{", "."].contains(first)
  }

  private static func keyStart(_ line: [UInt8]) -> Int { line.prefix(while: isBlank).count }

  private static func valueStart(_ line: [UInt8]) -> Int {
    line.drop { $0 != UInt8(ascii: "=") }.dropFirst().drop(while: isBlank).startIndex
  }

  private static func isBlank(_ byte: UInt8) -> Bool { byte == 0x20 || byte == 0x09 }
}

import DuskApps
import DuskCore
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
    /// Nil if the user has taken it out of the Exec line.
    package var command: WrappedCommand?
  }

  private static let markKey = "X-Duskd-Wrapped"
  private static let sourceKey = "X-Duskd-Source"
  private static let addedKey = "X-Duskd-Added"
  private static let disabled = "X-Duskd-Was-"
  private static let mainGroups = [DesktopEntries.group, "D-BUS Service"]

  /// Nil if there is no command to wrap.
  package static func wrap(_ bytes: [UInt8], through command: WrappedCommand, source: String?)
    -> [UInt8]?
  {
    let file = KeyFile(bytes)
    guard
      let main = file.entries.last(where: { $0.key == "Exec" && mainGroups.contains($0.group) }),
      let program = ExecLine.split(KeyFile.unescape(main.value)).first
    else { return nil }
    let isDesktopEntry = main.group == DesktopEntries.group
    let prefix = command.prefix(in: isDesktopEntry ? .desktopEntry : .busService)

    var lines = bytes.rawLines
    for entry in file.entries {
      let isOurs = entry.group == main.group || entry.group.hasPrefix("Desktop Action ")
      if isOurs, entry.key == "Exec", !entry.value.isEmpty {
        lines[entry.line].insert(contentsOf: prefix.utf8, at: valueStart(lines[entry.line]))
      } else if isOurs, ["DBusActivatable", "SystemdService"].contains(entry.key) {
        // Either would make a launcher ignore Exec.
        lines[entry.line].insert(contentsOf: disabled.utf8, at: keyStart(lines[entry.line]))
      }
    }
    var added = ["\(markKey)=\(bytes.checksum)"]
    if let source { added.append("\(sourceKey)=\(KeyFile.escape(source))") }
    // Launchers hide an entry whose program is gone, and that would now be the shell.
    if isDesktopEntry, file[main.group, "TryExec"] == nil {
      added += ["\(addedKey)=TryExec", "TryExec=\(KeyFile.escape(program))"]
    }
    lines.insert(contentsOf: added.map { Array($0.utf8) }, at: main.line)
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
        let end = WrappedCommand.prefixEnd(in: line[valueStart(line)...])
      {
        lines[entry.line].removeSubrange(valueStart(line)..<end)
      }
    }
    return Array(rawLines: lines)
  }

  /// Nil if the file is not wrapped.
  package static func mark(of bytes: [UInt8]) -> Mark? {
    let file = KeyFile(bytes)
    guard let entry = file.entries.first(where: { $0.key == markKey }) else { return nil }
    let command = WrappedCommand(
      words: ExecLine.split(file[entry.group, "Exec"] ?? ""),
      in: entry.group == DesktopEntries.group ? .desktopEntry : .busService)
    return Mark(source: file[entry.group, sourceKey], checksum: entry.value, command: command)
  }

  private static func keyStart(_ line: [UInt8]) -> Int { line.prefix(while: isBlank).count }

  private static func valueStart(_ line: [UInt8]) -> Int {
    line.drop { $0 != UInt8(ascii: "=") }.dropFirst().drop(while: isBlank).startIndex
  }

  private static func isBlank(_ byte: UInt8) -> Bool { byte == 0x20 || byte == 0x09 }
}

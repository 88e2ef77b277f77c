import Linux

/// A desktop entry or service file that `duskctl wrap` has changed. That only ever inserted bytes:
/// some keys, a prefix to the names of others, and one of these before each command:
///
///     SCRIPT --duskd-run
///     /bin/sh FOLDER/duskd-launch.sh DUSKCTL run --app=ID [--force-theme] --
package struct WrappedText {
  /// The one script of release 1.0. Later ones wrote a script for each app.
  static let sharedLauncher = "duskd-launch.sh"

  private static let checksumKey = "X-Duskd-Wrapped"
  private static let sourceKey = "X-Duskd-Source"
  private static let addedKey = "X-Duskd-Added"
  private static let disabledPrefix = "X-Duskd-Was-"

  /// The file that this is a copy of; nil for the user's own.
  let source: String?
  /// Byte for byte as it was, together with any edits made since.
  package let original: [UInt8]
  let isUnedited: Bool

  /// Nil if the file is not wrapped.
  package init?(_ bytes: [UInt8]) {
    let file = KeyFile(bytes)
    guard let mark = file.entries.first(where: { $0.key == Self.checksumKey }) else { return nil }
    // It named the command's own program. Any other is an edit of the user's.
    let tried = file[mark.group, "TryExec"]?.baseName ?? ""
    let hasAddedTryExec =
      file[mark.group, Self.addedKey] == "TryExec"
      && file[mark.group, "Exec"]?.contains(text: tried) == true
    let addedKeys =
      [Self.checksumKey, Self.sourceKey, Self.addedKey] + (hasAddedTryExec ? ["TryExec"] : [])
    var lines = bytes.rawLines
    for entry in file.entries.reversed() {
      let line = lines[entry.line][...]
      if entry.group == mark.group, addedKeys.contains(entry.key) {
        lines.remove(at: entry.line)
      } else if entry.key.hasPrefix(Self.disabledPrefix),
        let prefix = line.range(of: Self.disabledPrefix)
      {
        lines[entry.line].removeSubrange(prefix)
      } else if entry.key == "Exec", let launcher = Self.launcherRange(in: line) {
        lines[entry.line].removeSubrange(launcher)
      }
    }
    source = file[mark.group, Self.sourceKey]
    original = Array(rawLines: lines)
    isUnedited = original.checksum == mark.value
  }

  /// The user may have put more before it, such as `env A=1`.
  private static func launcherRange(in line: ArraySlice<UInt8>) -> Range<Int>? {
    let value = line.drop { $0 != UInt8(ascii: "=") }.dropFirst()
    if let separator = value.range(of: " --duskd-run ") {
      let blank = value[..<separator.lowerBound].lastIndex(where: " \t".utf8.contains)
      return (blank.map { $0 + 1 } ?? value.startIndex)..<separator.upperBound
    }
    guard let shell = value.range(of: "/bin/sh "),
      let script = value[shell.upperBound...].range(of: "/" + sharedLauncher),
      let options = value[script.upperBound...].range(of: " run --app="),
      let end = value[options.upperBound...].range(of: " -- ")
    else { return nil }
    return shell.lowerBound..<end.upperBound
  }
}

extension ArraySlice<UInt8> {
  fileprivate func range(of text: String) -> Range<Int>? {
    indices.first { self[$0...].starts(with: text.utf8) }.map { $0..<$0 + text.utf8.count }
  }
}

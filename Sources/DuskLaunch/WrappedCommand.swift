import Text
import XDG

/// What `wrap` puts before the command of an Exec line, and what release 1.0 put there:
///
///     SCRIPT --duskd-run COMMAND...
///     /bin/sh SCRIPT DUSKCTL run --app=ID [--force-theme] -- COMMAND...
///
/// Users have files with these lines, so every later release has to read them.
package enum WrappedCommand {
  package static let separator = "--duskd-run"

  private static let shell = "/bin/sh"
  private static let appOption = "--app="

  /// Nil if the path needs quotes, which xdg-open, dbus-broker and GLib each read their own way.
  package static func prefix(for script: String) -> String? {
    let isPlain = script.unicodeScalars.allSatisfy {
      $0.isASCII
        ? ExecLine.quote(String($0)) == String($0) || "@+,".unicodeScalars.contains($0)
        : !$0.isSpace
    }
    return isPlain && !script.hasStrayBytes ? "\(script) \(separator) " : nil
  }

  /// Where the prefix is in an Exec value as it is written. The user may have put more before it.
  package static func prefixRange(in value: ArraySlice<UInt8>) -> Range<Int>? {
    func range(of text: String, from start: Int) -> Range<Int>? {
      (start..<value.endIndex).first { value[$0...].starts(with: text.utf8) }.map {
        $0..<$0 + text.utf8.count
      }
    }
    if let found = range(of: " \(separator) ", from: value.startIndex) {
      let space = value[..<found.lowerBound].lastIndex(of: UInt8(ascii: " "))
      return (space.map { $0 + 1 } ?? value.startIndex)..<found.upperBound
    }
    guard let start = range(of: "\(shell) ", from: value.startIndex),
      let script = range(of: "/duskd-launch.sh", from: start.upperBound),
      let options = range(of: " run \(appOption)", from: script.upperBound),
      let end = range(of: " -- ", from: options.upperBound)
    else { return nil }
    return start.lowerBound..<end.upperBound
  }

  /// The words of an Exec line, without the prefix if it has one.
  package static func innerCommand(of words: [String]) -> [String] {
    if let index = words.firstIndex(of: separator) { return Array(words[(index + 1)...]) }
    guard isOfRelease1(words) else { return words }
    return Array(words[5...].drop { $0 != "--" }.dropFirst())
  }

  /// The script that an Exec line calls, and what else the line itself says. Nil if it is not wrapped.
  package static func call(in words: [String]) -> (
    script: String, duskctl: String?, forcesTheme: Bool
  )? {
    if let index = words.firstIndex(of: separator), index > 0 {
      return (words[index - 1], nil, false)
    }
    guard isOfRelease1(words) else { return nil }
    let options = words[5...].prefix { $0 != "--" }
    return (
      withSinglePercents(words[1]), withSinglePercents(words[2]), options.contains("--force-theme")
    )
  }

  private static func isOfRelease1(_ words: [String]) -> Bool {
    words.count > 5 && words[0] == shell && words[3] == "run" && words[4].hasPrefix(appOption)
  }

  private static func withSinglePercents(_ word: String) -> String {
    let pieces = word.parts("%", keepingEmpty: true)
    // Between the two signs of each pair is an empty piece.
    return stride(from: 0, to: pieces.count, by: 2).map { pieces[$0] }.joined(separator: "%")
  }
}

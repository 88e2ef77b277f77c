import DuskCore
import Text
import XDG

/// What `wrap` puts before the command of an Exec line:
///
///     /bin/sh SCRIPT DUSKCTL run --app=ID [--force-theme] -- COMMAND...
///
/// Users have files with these lines, so every later release has to read them.
package struct WrappedCommand: Equatable {
  /// Only desktop entries give `%` a meaning.
  package enum FileKind: Sendable { case desktopEntry, busService }

  private static let shell = "/bin/sh"
  private static let appOption = "--app="
  private static let themeOption = "--force-theme"

  /// Starts the command directly if duskctl is gone.
  package let script: String
  package let duskctl: String
  package let app: AppID
  package let forcesTheme: Bool

  package init(script: String, duskctl: String, app: AppID, forcesTheme: Bool) {
    self.script = script
    self.duskctl = duskctl
    self.app = app
    self.forcesTheme = forcesTheme
  }

  /// From the words of an Exec line. Nil if it is not wrapped.
  package init?(words: [String], in kind: FileKind) {
    guard words.count > 5, words[0] == Self.shell, words[3] == "run",
      let id = words[4].after(prefix: Self.appOption), let app = try? AppID(id)
    else { return nil }
    func path(_ word: String) -> String {
      kind == .desktopEntry ? Self.withSinglePercents(word) : word
    }
    let options = words[5...].prefix { $0 != "--" }
    self.init(
      script: path(words[1]), duskctl: path(words[2]), app: app,
      forcesTheme: options.contains(Self.themeOption))
  }

  /// The text to insert at the start of an Exec value, with the key file's escapes.
  package func prefix(in kind: FileKind) -> String {
    let options = [Self.appOption + app.description] + (forcesTheme ? [Self.themeOption] : [])
    let words = ([Self.shell, script, duskctl, "run"] + options + ["--"])
      .map { kind == .desktopEntry ? $0.escaping(["%": "%%"]) : $0 }
    return KeyFile.escape(words.map(ExecLine.quote).joined(separator: " ")) + " "
  }

  /// Where the prefix ends in an Exec value as it is written. Nil if there is none.
  package static func prefixEnd(in value: ArraySlice<UInt8>) -> Int? {
    func end(of text: String, from start: Int) -> Int? {
      (start..<value.endIndex).first { value[$0...].starts(with: text.utf8) }
        .map { $0 + text.utf8.count }
    }
    guard value.starts(with: "\(shell) ".utf8),
      let options = end(of: " run \(appOption)", from: value.startIndex)
    else { return nil }
    return end(of: " -- ", from: options)
  }

  /// The words of an Exec line, without the prefix if it has one.
  package static func innerCommand(of words: [String]) -> [String] {
    guard WrappedCommand(words: words, in: .desktopEntry) != nil else { return words }
    return Array(words[5...].drop { $0 != "--" }.dropFirst())
  }

  private static func withSinglePercents(_ word: String) -> String {
    let pieces = word.parts("%", keepingEmpty: true)
    // Between the two signs of each pair is an empty piece.
    return stride(from: 0, to: pieces.count, by: 2).map { pieces[$0] }.joined(separator: "%")
  }
}

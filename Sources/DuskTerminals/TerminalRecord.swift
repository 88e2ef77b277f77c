import Linux

/// What duskd has done to the open terminals, so that any later process can undo it. A change is in
/// the file before it begins.
package struct TerminalRecord: Equatable {
  /// In place of a digest, while a write has not been seen to its end.
  static let unsure = "unsure"

  /// The digest of the palette that each pty has been given.
  var colors: [String: String] = [:]
  /// The last signal that each process has been sent.
  var signals: [String: Int32] = [:]
  /// The profile of which each pty's tab has a copy, for as long as that is open. Empty for a tab that
  /// was left alone.
  var tabs: [String: String] = [:]

  package static func path(_ folders: Folders) -> String {
    (folders.runtime ?? folders.cache) + "/duskd/terminals"
  }

  package init(text: String) {
    for fields in text.parts("\n").map({ $0.parts("\t", keepingEmpty: true) }) {
      switch (fields[0], fields.count) {
      case ("colors", 3): colors[fields[1]] = fields[2]
      case ("signal", 3): signals[fields[1]] = Int32(fields[2])
      case ("tab", 3...): tabs[fields[1]] = fields.last.map(KeyFile.unescape)
      default: break
      }
    }
  }

  package var text: String {
    let rows =
      colors.map { ["colors", $0, $1] } + signals.map { ["signal", $0, "\($1)"] }
      + tabs.map { ["tab", $0, KeyFile.escape($1)] }
    return rows.map { $0.joined(separator: "\t") + "\n" }.sorted().joined()
  }

  var hasChanges: Bool { !colors.isEmpty || !signals.isEmpty }
  var isEmpty: Bool { !hasChanges && tabs.isEmpty }

  /// Forgets what has been closed.
  mutating func keep(_ keys: Set<String>) {
    colors = colors.filter { keys.contains($0.key) }
    signals = signals.filter { keys.contains($0.key) }
    tabs = tabs.filter { keys.contains($0.key) }
  }
}

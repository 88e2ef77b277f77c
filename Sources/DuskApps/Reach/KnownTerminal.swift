import DuskCore
import Linux

/// A row of known-apps.ini for a terminal whose colours duskd sets.
package struct KnownTerminal: Hashable, Sendable {
  package static let all = KnownApps.table.entries.filter { $0.key == "Terminal" }.map { entry in
    let ids = [entry.group] + (KnownApps.table.list(entry.group, "Aliases") ?? [])
    return KnownTerminal(
      row: entry.group, ids: ids.compactMap { try? AppID($0) }, program: entry.value)
  }

  package let row: String
  package let ids: [AppID]
  let program: String

  /// The terminal that this process is, if it is this user's and takes its settings from that home.
  package static func running(as pid: Int32, in home: String) -> KnownTerminal? {
    let process = ProcessFiles(pid)
    guard let executable = process.executable else { return nil }
    let script =
      Program.isInterpreter(executable) ? process.scriptPath(arguments: process.arguments) : nil
    let name = Program(command: [script ?? executable])?.name
    return all.first {
      $0.program == name && Files.isOwn(process.folder) && process.environment.home == home
    }
  }

  package static func has(_ app: AppID) -> Bool { all.contains { $0.ids.contains(app) } }

  package func list(_ key: String) -> [String] { KnownApps.table.list(row, key) ?? [] }

  /// Whether the user has a theme for that side, which it chooses by the portal.
  package func hasTheme(for side: Scheme, _ known: KnownApps) -> Bool {
    known.holds(side == .dark ? "OwnDark" : "OwnLight", of: row)
  }

  /// Whether it would keep its dark theme when the portal goes back to "no preference".
  package func needsPreference(_ known: KnownApps) -> Bool {
    !list("OwnNeutral").isEmpty && hasTheme(for: .light, known)
      && !known.holds("OwnNeutral", of: row)
  }
}

import DuskCore
import Linux

/// What cannot be seen of some apps from outside. The rows are in known-apps.ini.
package struct KnownApps {
  package static let table = KeyFile(PackageResources.known_apps_ini)

  private let table = Self.table
  private let folders: Folders
  private let settings: [String: Bool]

  /// `settings` says which of the rows' `settingConditions` hold.
  package init(_ folders: Folders, settings: [String: Bool]) {
    (self.folders, self.settings) = (folders, settings)
  }

  /// The conditions of these rows that are no files, and so take the desktop's libraries.
  package static func settingConditions(of rows: [String]) -> [String] {
    rows.flatMap { row in ["Unless", "TakesGTKColors"].flatMap { table.list(row, $0) ?? [] } }
      .filter { $0.words.first?.contains(text: ":") == true }
  }

  /// Nil if it has no row under any of its ids, or its user has taken the advice. It reads files.
  package func verdict(on ids: [AppID]) -> Verdict? {
    for id in ids.map(\.description) {
      guard let reach = table[id, "Reach"].flatMap(Reach.init), let advice = table[id, "Advice"]
      else { continue }
      return holds("Unless", of: id) ? nil : Verdict(reach, translated(advice))
    }
    return nil
  }

  /// Whether any of the conditions under that key of a row does.
  package func holds(_ key: String, of row: String) -> Bool {
    (table.list(row, key) ?? []).contains { condition in
      if let holds = settings[condition] { return holds }
      let (place, text) = condition.cut(at: " ") ?? (condition, "")
      let path =
        place.after(prefix: "~").map { folders.home + $0 }
        ?? "\(folders.config)/\(place)"
      return text.isEmpty ? Files.exists(path) : Files.text(path)?.contains(text: text) == true
    }
  }
}

/// A row for a terminal whose colours duskd sets.
package struct KnownTerminal: Hashable, Sendable {
  package static let all = KnownApps.table.entries.filter { $0.key == "Terminal" }.map {
    KnownTerminal(row: $0.group, program: $0.value)
  }

  package let row: String
  private let program: String

  /// The terminal that this process is, if it is this user's and takes its settings from that home.
  package static func running(as pid: Int32, in home: String) -> KnownTerminal? {
    let process = ProcessFiles(pid)
    guard let path = process.executable, let name = Program(command: [path])?.name else {
      return nil
    }
    return all.first {
      $0.program == name && Files.isOwn(process.folder) && process.environment.home == home
    }
  }

  package var ids: [AppID] { ([row] + list("Aliases")).compactMap { try? AppID($0) } }

  package func list(_ key: String) -> [String] { KnownApps.table.list(row, key) ?? [] }
}

import DuskCore
import Linux

/// What cannot be seen of some apps from outside. The rows are in known-apps.ini.
package struct KnownApps: Sendable {
  package static let table = KeyFile(PackageResources.known_apps_ini)
  private static let patterns = table.entries.filter { $0.key == "Also" }.flatMap { entry in
    entry.value.parts(";").map { (pattern: $0, row: entry.group) }
  }
  private static let commentMarks = ["#", "//", "--", ";"]

  private let folders: Folders
  private let settings: [String: Bool]

  /// `settings` says which of the `settingConditions` hold.
  package init(_ folders: Folders, settings: [String: Bool] = [:]) {
    (self.folders, self.settings) = (folders, settings)
  }

  /// The conditions for these apps that are no files, and so take the desktop's libraries.
  package static func settingConditions(of ids: [AppID]) -> [String] {
    ids.flatMap { table.list($0.description, "Unless") ?? [] }
      .filter { $0.words.first?.contains(text: ":") == true }
  }

  /// Nil if it has no row under any of its ids, or its user has taken the advice. It reads files.
  package func verdict(on ids: [AppID]) -> Verdict? {
    for id in ids.map(\.description) {
      let row = Self.row(of: id)
      let model = Self.table[row, "Like"] ?? row
      guard let reach = Self.table[model, "Reach"].flatMap(Reach.init),
        let advice = Self.table[model, "Advice"]
      else { continue }
      return holds("Unless", of: row, as: id) ? nil : Verdict(reach, translated(advice))
    }
    return nil
  }

  /// The side that the app has to keep. It reads files only for one that may have such.
  package func heldSide(of app: AppID) -> Scheme? {
    Self.table[Self.row(of: app.description), "Held"].flatMap(Scheme.init).flatMap {
      verdict(on: [app]) == nil ? nil : $0
    }
  }

  private static func row(of id: String) -> String {
    patterns.first { id.matches(pattern: $0.pattern) }?.row ?? id
  }

  /// Whether any of the conditions under that key of a row does. `id` may be a Flatpak's.
  package func holds(_ key: String, of row: String, as id: String? = nil) -> Bool {
    (Self.table.list(row, key) ?? []).contains { condition in
      if let holds = settings[condition] { return holds }
      let (place, text) = condition.cut(at: " ") ?? (condition, "")
      let sandbox = id.map { "\(folders.home)/.var/app/\($0)/config" }
      let start =
        place.hasPrefix("/")
        ? ""
        : place.hasPrefix("~")
          ? folders.home : sandbox.flatMap { Files.exists($0) ? $0 : nil } ?? folders.config
      guard let path = Self.lastPath(matching: place.after(prefix: "~") ?? place, in: start)
      else { return false }
      return text.isEmpty || Self.file(path, says: text)
    }
  }

  /// Of an app's folders for each version, the last is in use.
  private static func lastPath(matching pattern: String, in folder: String) -> String? {
    pattern.parts("/").reduce(folder) { path, part in
      path.flatMap { path in
        if Files.exists("\(path)/\(part)") { return "\(path)/\(part)" }
        guard part.utf8.contains(where: "*?".utf8.contains) else { return nil }
        return Files.names(in: path).last { $0.matches(pattern: part) }.map { "\(path)/\($0)" }
      }
    }
  }

  private static func file(_ path: String, says text: String) -> Bool {
    lines(of: (try? Files.read(path)) ?? []).map { $0.words.joined() }.contains { line in
      !commentMarks.contains(where: line.hasPrefix) && line.contains(text: text.words.joined())
    }
  }
}

import DuskCore
import Linux

/// The installed entries, read again whenever one of their folders has changed.
package struct AppCatalog: Sendable {
  package private(set) var entries: [AppEntry] = []
  package private(set) var aliases = Aliases()
  /// Counts the readings.
  package private(set) var generation = 0
  private var revisions: [(folder: String, revision: [Int]?)] = []

  package init(entries: [AppEntry] = []) {
    self.entries = entries
    aliases = Aliases(among: entries)
  }

  package init(_ environment: Environment) { refresh(environment) }

  /// It may wait for the disk. While nothing has changed, it costs one `stat` for each folder.
  package mutating func refresh(_ environment: Environment) {
    let isStale = revisions.contains { Files.revision(of: $0.folder) != $0.revision }
    guard generation == 0 || isStale else { return }
    let folders = environment.folders
    // Noted before the reading, so that a change in the middle of it shows next time.
    revisions = DesktopEntries(in: folders.allData).folders.map { ($0, Files.revision(of: $0)) }
    let services = Set(folders.allData.flatMap { Files.names(in: $0 + "/dbus-1/services") })
    entries = InstalledApps(folders).paths.flatMap { id, paths in
      let service = services.contains("\(id).service") ? folders.activationFile(for: "\(id)") : nil
      return Self.entries(id, at: paths).map { entry in
        var entry = entry
        entry.resolve(in: environment, service: service.flatMap(KeyFile.init(path:)))
        return entry
      }
    }
    aliases = Aliases(among: entries)
    generation += 1
    Process.releaseFreeMemory()
  }

  /// The one in force. If that is a sandbox's, also the host's that it hides: both may be running.
  private static func entries(_ id: AppID, at paths: [String]) -> [AppEntry] {
    func entry(at path: String) -> AppEntry? {
      guard let bytes = try? Files.read(path) else { return nil }
      let file = KeyFile(bytes, keeping: AppEntry.keys)
      // That is how a user deletes one of the system's entries.
      return file[DesktopEntries.group, "Hidden"] == "true" ? nil : AppEntry(id: id, file: file)
    }
    guard let first = entry(at: paths[0]) else { return [] }
    guard first.sandbox != .host else { return [first] }
    return [first] + paths.dropFirst().compactMap(entry).filter { $0.sandbox == .host }.prefix(1)
  }
}

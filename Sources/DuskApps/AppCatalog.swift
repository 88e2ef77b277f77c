import Posix
import XDG

/// The installed entries, read again whenever one of their folders has changed.
package struct AppCatalog: Sendable {
  package private(set) var entries: [AppEntry] = []
  /// Counts the readings.
  package private(set) var generation = 0
  private let environment: Environment
  private var revisions: [(folder: String, revision: [Int]?)] = []

  package init(_ environment: Environment) { self.environment = environment }

  /// It may wait for the disk. While nothing has changed, it costs one `stat` for each folder.
  package mutating func refresh() {
    let isStale = revisions.contains { Files.revision(of: $0.folder) != $0.revision }
    guard generation == 0 || isStale else { return }
    let folders = Folders(environment)
    // Noted before the reading, so that a change in the middle of it shows next time.
    revisions = DesktopEntries(in: folders.allData).folders.map { ($0, Files.revision(of: $0)) }
    entries = InstalledApps(folders).paths.compactMap { id, paths in
      guard let bytes = try? Files.read(paths[0]) else { return nil }
      let file = KeyFile(bytes, keeping: AppEntry.keys)
      // That is how a user deletes one of the system's entries.
      guard file[DesktopEntries.group, "Hidden"] != "true" else { return nil }
      var entry = AppEntry(id: id, file: file)
      entry.resolve(in: environment)
      return entry
    }
    generation += 1
    Process.releaseFreeMemory()
  }
}

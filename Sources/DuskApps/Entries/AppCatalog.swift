import DuskCore
import Linux

/// The installed entries, read again whenever one of their folders has changed.
package struct AppCatalog: Sendable {
  package private(set) var entries: [AppEntry] = []
  package private(set) var aliases = Aliases()
  /// Counts the readings.
  package private(set) var generation = 0
  private var revisions: [(folder: String, revision: [Int]?)] = []
  /// For each of the entries' handles, its hash and the entry's place. Sorted, and a tenth of a
  /// dictionary's size.
  private var index: [(hash: UInt32, entry: UInt32)] = []

  package init(entries: [AppEntry] = []) { take(entries) }

  package init(_ environment: Environment) { refresh(environment) }

  /// In their order, those that may have any of these handles.
  func entries(for handles: [String]) -> [AppEntry] {
    let places = handles.map(Self.hash).flatMap { hash in
      var (start, end) = (0, index.count)
      while start < end {
        let middle = (start + end) / 2
        if index[middle].hash < hash { start = middle + 1 } else { end = middle }
      }
      return index[start...].prefix { $0.hash == hash }.map(\.entry)
    }
    return Set(places).sorted().map { entries[Int($0)] }
  }

  /// It may wait for the disk. While nothing has changed, it costs one `stat` for each folder. An edit
  /// in place does not show there, so `edits` watches for those. It is only read here, and wakes nobody.
  package mutating func refresh(_ environment: Environment, edits: Inotify? = nil) {
    let isStale =
      edits?.takeEvents().isEmpty == false
      || revisions.contains { Files.revision(of: $0.folder) != $0.revision }
    guard generation == 0 || isStale else { return }
    let folders = environment.folders
    // Noted before the reading, so that a change in the middle of it shows next time.
    revisions = DesktopEntries(in: folders.allData).folders.map { ($0, Files.revision(of: $0)) }
    let installed = InstalledApps(folders).paths
    let links = installed.values.joined().filter {
      Files.kind(of: $0, followingLinks: false) == .symlink
    }
    for path in revisions.map(\.folder) + links { _ = try? edits?.add(path, mask: Inotify.written) }
    let services = Set(folders.allData.flatMap { Files.names(in: $0 + "/dbus-1/services") })
    let read = installed.flatMap { id, paths in
      let service = services.contains("\(id).service") ? folders.activationFile(for: "\(id)") : nil
      return Self.entries(id, at: paths).map { entry in
        var entry = entry
        entry.resolve(in: environment, service: service.flatMap(KeyFile.init(path:)))
        return entry
      }
    }
    take(read)
    generation += 1
    Process.releaseFreeMemory()
  }

  private mutating func take(_ new: [AppEntry]) {
    (entries, aliases) = (new, Aliases(among: new))
    index = new.enumerated().flatMap { place, entry in
      entry.handles.map { (hash: Self.hash($0), entry: UInt32(place)) }
    }.sorted { $0.hash < $1.hash }
  }

  private static func hash(_ handle: String) -> UInt32 {
    UInt32(truncatingIfNeeded: handle.hashValue)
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

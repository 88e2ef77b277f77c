import DuskFiles
import Linux

/// The user's mimeinfo.cache, in which `wrap` listed each copy with its rivals, in the system's order.
/// Where no default app has been chosen, whatever comes first in there is the default.
enum MimeIndex {
  private static let group = "MIME Cache"
  private static let name = "/applications/mimeinfo.cache"

  /// `entries` are the ids in the user's folder that stay.
  static func refresh(_ folders: Folders, for entries: some Sequence<String>, with files: UserFiles)
    throws
  {
    let path = folders.data + name
    let present = lists(at: path)
    let usersIDs = Set(entries.map { $0 + ".desktop" })
    let system = folders.systemData.map { lists(at: $0 + name) }.reduce([:]) {
      $0.merging($1, uniquingKeysWith: +)
    }

    var wanted: [String: [String]] = [:]
    for (type, listed) in present {
      let leading = Array(listed.prefix(while: usersIDs.contains))
      let own = listed.filter(usersIDs.contains)
      // A copy that stays keeps its place among its rivals.
      let rivals = system[type] ?? []
      let needsRivals = rivals.contains { own.contains($0) && !leading.contains($0) }
      let ids = leading + (needsRivals ? rivals : []) + own
      if !ids.isEmpty { wanted[type] = ids.withoutRepeats }
    }
    guard wanted != present, !Files.isManaged(path) else { return }
    guard !wanted.isEmpty else { return try files.remove(path) }
    let rows = wanted.sorted { $0.key < $1.key }.map { "\($0)=\($1.joined(separator: ";"));\n" }
    try files.write(("[\(group)]\n" + rows.joined()).rawBytes, to: path)
  }

  private static func lists(at path: String) -> [String: [String]] {
    let rows = KeyFile(path: path)?.entries.filter { $0.group == group } ?? []
    return Dictionary(rows.map { ($0.key, $0.value.parts(";")) }) { $1 }
  }
}

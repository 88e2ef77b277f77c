import Posix
import Text
import XDG

/// The user's mimeinfo.cache. A copy of an entry hides the system's from "Open With" until it is in
/// there, and where no default has been chosen, whatever comes first in there is the default. So a
/// copy is listed together with its rivals, in the system's order.
enum MimeIndex {
  private static let group = "MIME Cache"
  private static let name = "/applications/mimeinfo.cache"

  static func refresh(_ folders: Folders, with files: UserFiles) throws {
    let path = folders.data + name
    let present = lists(at: path)
    let entries = DesktopEntries(in: [folders.data]).paths
    func userFile(_ id: String) -> String? {
      id.before(suffix: ".desktop").flatMap { entries[$0]?.first }
    }
    let copies = Set(
      entries.filter { (try? Files.read($1[0])).flatMap(WrappedText.mark)?.source != nil }.keys.map
      { $0 + ".desktop" })
    let system = folders.systemData.map { lists(at: $0 + name) }.reduce([:]) {
      $0.merging($1, uniquingKeysWith: +)
    }

    var wanted: [String: [String]] = [:]
    for type in Set(present.keys).union(system.keys) {
      let listed = present[type] ?? []
      let own = listed.filter { userFile($0) != nil && !copies.contains($0) }
      let rivals = system[type] ?? []
      // A copy that the user has edited stays after `unwrap`, and keeps its place.
      let leading = Array(listed.prefix(while: own.contains))
      let needsRivals = rivals.contains {
        copies.contains($0) || own.contains($0) && !leading.contains($0)
      }
      let ids = leading + (needsRivals ? rivals : []) + own
      var seen: Set<String> = []
      if !ids.isEmpty { wanted[type] = ids.filter { seen.insert($0).inserted } }
    }
    guard wanted != present else { return }
    try UserFiles.requireEditable(path, remedy: "the app may be missing from Open With")
    guard !wanted.isEmpty else { return try files.remove(path) }
    let rows = wanted.sorted { $0.key < $1.key }.map { "\($0)=\($1.joined(separator: ";"));\n" }
    try files.write(("[\(group)]\n" + rows.joined()).rawBytes, to: path)
  }

  private static func lists(at path: String) -> [String: [String]] {
    let rows = KeyFile(path: path)?.entries.filter { $0.group == group } ?? []
    return Dictionary(rows.map { ($0.key, $0.value.parts(";")) }) { $1 }
  }
}

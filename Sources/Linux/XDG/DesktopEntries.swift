/// The desktop entries in the XDG data folders, by id.
package struct DesktopEntries {
  package static let group = "Desktop Entry"

  /// For each id, the files that have it, the one in force first.
  package private(set) var paths: [String: [String]] = [:]
  /// Every folder that was looked in, whether or not it exists.
  package private(set) var folders: [String] = []

  package init(in dataFolders: [String]) {
    for folder in dataFolders { scan(folder + "/applications", prefix: "", depth: 0) }
  }

  private mutating func scan(_ folder: String, prefix: String, depth: Int) {
    folders.append(folder)
    for name in Files.names(in: folder) {
      let path = "\(folder)/\(name)"
      if let id = name.before(suffix: ".desktop") {
        paths[prefix + id, default: []].append(path)
      } else if depth < 4, Files.kind(of: path) == .folder {
        scan(path, prefix: "\(prefix)\(name)-", depth: depth + 1)
      }
    }
  }
}

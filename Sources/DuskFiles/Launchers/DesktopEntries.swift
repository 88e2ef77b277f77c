import DuskCore
import Posix

/// The installed apps: the desktop entries in the XDG data folders, by id.
package struct DesktopEntries {
  package static let group = "Desktop Entry"

  /// For each id, the files that have it, the one in force first.
  package private(set) var paths: [String: [String]] = [:]

  package init(in dataFolders: [String]) {
    for folder in dataFolders { scan(folder + "/applications", prefix: "", depth: 0) }
  }

  package var ids: [String] { paths.keys.filter { (try? AppID($0)) != nil }.sorted() }

  package func name(of app: AppID) -> String? {
    paths[app.description]?.first.flatMap(KeyFile.init(path:))?[Self.group, "Name"]
  }

  /// The id that `typed` most likely stands for: `calculator` finds `org.gnome.Calculator`.
  package func nearestID(to typed: String) -> String? {
    let typed = (typed.before(suffix: ".desktop") ?? typed).asciiLowercased
    let ids = ids
    return ids.first { $0.asciiLowercased == typed }
      ?? ids.first { $0.asciiLowercased.parts(".").last == typed }
      ?? ids.first { $0.asciiLowercased.hasPrefix(typed + "-") }
      ?? id(launching: typed) ?? typed.nearestMatch(in: ids)
  }

  /// The entry that launches `program`, unless several do and none stands out.
  package func id(launching program: String) -> String? {
    let name = program.baseName
    if paths[name] != nil { return name }
    let matches: [(id: String, isPlain: Bool)] = ids.compactMap { id in
      guard let (file, command) = unwrapped(id) else { return nil }
      // An entry with operands, such as `python3 tool.py`, is for something else.
      guard command.first?.baseName == name,
        command.dropFirst().allSatisfy({ $0.hasPrefix("%") || $0.hasPrefix("-") })
      else { return nil }
      let isHidden = file[Self.group, "NoDisplay"] == "true"
      return (id, !isHidden && !command.contains { $0.hasPrefix("-") })
    }
    let best = matches.count == 1 ? matches : matches.filter(\.isPlain)
    return best.count == 1 ? best[0].id : nil
  }

  package func program(of app: AppID) -> String? { unwrapped(app.description)?.command.first }

  private func unwrapped(_ id: String) -> (file: KeyFile, command: [String])? {
    guard let path = paths[id]?.first, let bytes = try? Files.read(path) else { return nil }
    let file = KeyFile(WrappedText.unwrap(bytes))
    return (file, ExecLine.withoutEnv(ExecLine.split(file[Self.group, "Exec"] ?? "")))
  }

  private mutating func scan(_ folder: String, prefix: String, depth: Int) {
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

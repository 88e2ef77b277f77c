import DuskCore
import Linux

extension Aliases {
  /// Which entries are one app, since their windows would be in one process.
  package init(among entries: [AppEntry]) {
    self.init()
    let ids = Set(entries.map(\.id))
    let entries = entries.sorted { $0.id < $1.id }
    for terminal in KnownTerminal.all {
      guard let main = terminal.ids.first(where: ids.contains) else { continue }
      for id in terminal.ids { add(id, for: main) }
    }
    let launchers = entries.filter { $0.sandbox == .host && !$0.needsTerminal && !$0.isPlaceholder }
    for group in Dictionary(grouping: launchers, by: \.process).values where group.count > 1 {
      guard let main = group.best(for: group[0].program?.name ?? "") else { continue }
      for entry in group { add(entry.id, for: main.id) }
    }
    for entry in entries {
      switch entry.sandbox {
      case .flatpak(let name), .linyaps(let name):
        // Whichever entry starts it, a sandbox goes by its own id.
        add(entry.id, for: AppID(approximating: name))
      case .snap(let name):
        // The portal's id for a Snap. Where the Snap has entries of its own name, they are its ids.
        let own = entries.ofSnap(name)
        guard !own.contains(where: { $0.id.description.cut(at: "_")?.before == name }),
          let main = own.best(for: name)
        else { break }
        add(AppID(approximating: "snap." + name), for: main.id)
      case .host, .hidden, .unknown:
        break
      }
    }
  }
}

extension AppEntry {
  /// An option with no value picks what to open, as in `libreoffice --calc`, except for these.
  private static let optionsForNewProcess = [
    "-no-remote", "--no-remote", "-new-instance", "--new-instance", "--standalone",
  ]

  /// The command, without what only picks a window or a file.
  fileprivate var process: [String] {
    command.compactMap { word in
      word == program?.word ? programKey : Self.picksWindow(word) ? nil : word
    }
  }

  /// Its file, unless that is one which does what the name of the link says, as firejail is.
  private var programKey: String? {
    guard let path, let name = program?.word.baseName else { return program?.word }
    let isSameName = name.hasPrefix(path.baseName) || path.baseName.hasPrefix(name)
    return isSameName ? path : "\(path) as \(name)"
  }

  /// An option with a value may pick a profile, and so another process, except for Chromium's.
  private static func picksWindow(_ word: String) -> Bool {
    func isFieldCode(_ text: String) -> Bool { text.after(prefix: "%")?.utf8.count == 1 }
    guard let (option, value) = word.cut(at: "=") else {
      return isFieldCode(word) || word.hasPrefix("-") && !optionsForNewProcess.contains(word)
    }
    switch option {
    case "--profile-directory": return true
    case "--app": return value.contains(text: "://")
    case "--app-id": return value.utf8.count == 32
    default: return isFieldCode(value)
    }
  }
}

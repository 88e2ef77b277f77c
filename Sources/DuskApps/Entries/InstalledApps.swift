import DuskCore
import DuskLaunch
import Posix
import Text
import XDG

/// The desktop entries as duskd sees them: by app id, and with any wrapping looked through.
package struct InstalledApps {
  /// For each id, the files that have it, the one in force first.
  package private(set) var paths: [AppID: [String]] = [:]

  /// For each id, the name of its entry without `.desktop`.
  package private(set) var entryNames: [AppID: String] = [:]

  package init(_ folders: Folders) { self.init(in: folders.allData) }

  /// An entry such as `Paper Notes.desktop` gets the id `Paper_Notes`, unless another has that.
  package init(in dataFolders: [String]) {
    for (name, files) in DesktopEntries(in: dataFolders).paths.sorted(by: { $0.key < $1.key }) {
      let id = AppID(approximating: name)
      if paths[id] == nil || id.description == name {
        paths[id] = files
        entryNames[id] = name
      }
    }
  }

  package var ids: [String] { paths.keys.map(\.description).sorted() }

  package func contains(_ app: AppID) -> Bool { paths[app] != nil }

  /// In the first of `languages` that the entry has.
  package func name(of app: AppID, in languages: [String] = []) -> String? {
    let keys = languages.map { "Name[\($0)]" } + ["Name"]
    let entry = entry(app, keeping: keys)
    return keys.lazy.compactMap { entry?[DesktopEntries.group, $0] }.first
  }

  /// Whether menus show it.
  package func isListed(_ app: AppID) -> Bool {
    entry(app).map { file in
      ["NoDisplay", "Hidden"].allSatisfy { file[DesktopEntries.group, $0] != "true" }
    } == true
  }

  /// The installed app that has this name, in any language.
  package func app(named typed: String) throws(InputError) -> AppID {
    if let app = app(ofEntry: typed) { return app }
    let wanted = typed.trimmed.lowercased()
    let matches = paths.filter { _, files in
      KeyFile(path: files[0])?.entries.contains {
        $0.group == DesktopEntries.group && ($0.key == "Name" || $0.key.hasPrefix("Name["))
          && KeyFile.unescape($0.value).lowercased() == wanted
      } == true
    }.keys.sorted()
    let best =
      matches.count > 1 && matches.contains(where: isListed) ? matches.filter(isListed) : matches
    if best.count == 1 { return best[0] }
    guard best.isEmpty else {
      throw InputError(
        "several apps are named \(typed.quoted); use one of \(best.map(\.description).joined(separator: ", "))"
      )
    }
    let names = paths.keys.filter(isListed).compactMap { app in
      name(of: app).map { (app: app, name: $0) }
    }
    let slip = typed.nearestMatch(in: names.map(\.name))
    let near = names.filter {
      $0.name == slip || wanted.words.contains(where: $0.name.lowercased().words.contains)
    }
    let choices = near.sorted { $0.app < $1.app }.prefix(5).map { "\($0.name.quoted) (\($0.app))" }
    throw InputError(
      "\(typed.quoted) is neither an app id nor the name of an installed app; "
        + (near.isEmpty
          ? "see 'duskctl apps --all'" : "did you mean \(choices.joined(separator: ", "))?"))
  }

  package func program(of app: AppID) -> String? {
    ExecLine.withoutEnv(WrappedCommand.innerCommand(of: exec(of: app))).first
  }

  /// Those whose entry `duskctl wrap` has changed.
  package var wrapped: [AppID] {
    paths.keys.filter { WrappedCommand.call(in: exec(of: $0)) != nil }
  }

  /// The installed app with that id, or with that file name.
  package func app(typed id: AppID) throws(InputError) -> AppID {
    let typed = id.description
    if let app = contains(id) ? id : app(ofEntry: typed) { return app }
    throw InputError(
      "no installed desktop entry has the id '\(id)'" + suggestion(nearestID(to: typed)))
  }

  private func app(ofEntry typed: String) -> AppID? {
    entryNames.first { $0.value == typed || $0.value + ".desktop" == typed }?.key
  }

  /// The id that `typed` most likely stands for: `calculator` finds `org.gnome.Calculator`.
  package func nearestID(to typed: String) -> String? {
    let typed = (typed.before(suffix: ".desktop") ?? typed).asciiLowercased
    let ids = ids
    return ids.first { $0.asciiLowercased == typed }
      ?? ids.first { $0.asciiLowercased.parts(".").last == typed }
      ?? ids.first { $0.asciiLowercased.hasPrefix(typed + "-") }
      ?? paths.keys.filter { program(of: $0)?.baseName == typed && isListed($0) }.min()?.description
      ?? paths.keys.sorted().first { app in
        let words = [name(of: app)?.words.last, app.description.parts("-").last]
        return words.contains { $0?.asciiLowercased == typed } && isListed(app)
      }?.description
      ?? typed.nearestMatch(in: ids)
  }

  private func entry(_ app: AppID, keeping keys: [String] = AppEntry.keys) -> KeyFile? {
    paths[app].flatMap { try? Files.read($0[0]) }.map { KeyFile($0, keeping: keys) }
  }

  private func exec(of app: AppID) -> [String] {
    ExecLine.split(entry(app)?[DesktopEntries.group, "Exec"] ?? "")
  }
}

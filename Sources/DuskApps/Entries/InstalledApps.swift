import DuskCore
import Linux

/// The desktop entries, by app id.
package struct InstalledApps {
  /// For each id, the files that have it, the one in force first.
  package private(set) var paths: [AppID: [String]] = [:]

  /// For each id, the name of its entry without `.desktop`.
  private var entryNames: [AppID: String] = [:]

  /// An entry such as `Paper Notes.desktop` gets the id `Paper_Notes`, unless another has that.
  package init(_ folders: Folders) {
    for (name, files) in DesktopEntries(in: folders.allData).paths.sorted(by: { $0.key < $1.key }) {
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

  private func program(of app: AppID) -> String? {
    ExecLine.withoutEnv(ExecLine.split(entry(app)?[DesktopEntries.group, "Exec"] ?? "")).first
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
}

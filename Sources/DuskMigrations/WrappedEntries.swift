import DuskFiles
import Linux

/// The desktop entries and service files that `duskctl wrap` changed, in releases 1.0 to 1.2.
///
/// The launcher scripts that they call stay, since an entry may have been copied to anywhere, as to
/// autostart or a panel. Those start their app through `duskctl run`, or without it if it is gone.
package struct WrappedEntries: Migration {
  private let folders: Folders

  init(_ folders: Folders) { self.folders = folders }

  /// duskctl's own words, without the option that a launcher script may still pass.
  package static func presentForm(ofCommand words: [String]) -> [String] {
    let isLaunchers =
      words.count > 4 && words[0] == "run" && words[1].hasPrefix("--app=")
      && words[2...3] == ["--force-theme", "--"]
    return isLaunchers ? Array(words[..<2] + words[3...]) : words
  }

  var isDue: Bool {
    ["duskd-launchers", WrappedText.sharedLauncher].contains {
      Files.exists("\(folders.data)/applications/\($0)")
    }
  }

  func run(with files: UserFiles) -> [any Error] {
    let changesBefore = files.changes.count
    let ofSystem = DesktopEntries(in: folders.systemData).paths
    let services = folders.data + "/dbus-1/services"
    let failures =
      Files.names(in: services).attemptEach {
        try giveBack("\(services)/\($0)", hidesAnother: false, with: files)
      }
      + DesktopEntries(in: [folders.data]).paths.attemptEach { id, paths in
        try giveBack(paths[0], hidesAnother: ofSystem[id] != nil, with: files)
      }
    guard files.changes.count > changesBefore else { return failures }
    return failures + [folders].attemptEach { try MimeIndex.refresh($0, with: files) }
  }

  /// One that a dotfile manager or a store looks after stays as it is, and goes on working.
  private func giveBack(_ path: String, hidesAnother: Bool, with files: UserFiles) throws {
    guard !Files.isManaged(path), let bytes = try? Files.read(path),
      let wrapped = WrappedText(bytes)
    else { return }
    // Edited, or saved under a name of the user's, a copy of the system's file is the user's own.
    let standsForSource = hidesAnother || wrapped.source?.baseName == path.baseName
    if wrapped.source != nil, standsForSource, wrapped.isUnedited {
      try files.remove(path)
    } else {
      try files.write(wrapped.original, to: path)
    }
  }
}

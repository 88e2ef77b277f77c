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
    let services = folders.data + "/dbus-1/services"
    let entries = DesktopEntries(in: [folders.data]).paths.mapValues { $0[0] }
    var wrapped: [String: WrappedText] = [:]
    // One that a dotfile manager or a store looks after stays as it is, and goes on working.
    for path in entries.values + Files.names(in: services).map({ "\(services)/\($0)" })
    where !Files.isManaged(path) {
      wrapped[path] = (try? Files.read(path)).flatMap(WrappedText.init)
    }
    guard !wrapped.isEmpty else { return [] }
    let needless = Set(wrapped.filter { isPlainCopy($1, at: $0) }.keys)
    let staying = entries.filter { !needless.contains($1) }.keys
    // The index first: once the last entry is given back, nothing shows that it is still to do.
    return [folders].attemptEach { try MimeIndex.refresh($0, for: staying, with: files) }
      + wrapped.sorted { $0.key < $1.key }.attemptEach { path, text in
        try needless.contains(path) ? files.remove(path) : files.write(text.original, to: path)
      }
  }

  /// Edited, or saved under another id, a copy of the system's file has become the user's own.
  private func isPlainCopy(_ text: WrappedText, at path: String) -> Bool {
    // In an entry's id, a hyphen stands for a folder too.
    guard let place = path.after(prefix: folders.data)?.escaping(["/": "-"]) else { return false }
    return text.isUnedited && text.source?.escaping(["/": "-"]).hasSuffix(place) == true
  }
}

import DuskCore
import Linux

/// The id that `duskctl run` gives a process and all its descendants.
///
/// A variable would not do: Chromium and Electron overwrite what /proc shows of theirs, and
/// `dbus-update-activation-environment --all` would hand it to the whole session. So the process
/// gets a huge number as its soft limit on file locks. Linux has not enforced that limit since 2.4,
/// children inherit it, and /proc always shows it. A link in the runtime folder says what each
/// number stands for.
package enum RunName {
  private static let limit = 1024
  /// Far above any limit that someone would set in earnest, and below "unlimited".
  private static let firstTag: UInt64 = 1 << 62

  package static func of(_ process: ProcessFiles, _ folders: Folders) -> AppID? {
    guard let tag = process.fileLockLimit, let runtime = folders.runtime else { return nil }
    return try? AppID(Files.linkTarget("\(folder(in: runtime))/\(tag)") ?? "")
  }

  /// Gives this process the name.
  package static func adopt(_ app: AppID, _ folders: Folders) throws {
    let folder = folder(in: try folders.privateRuntimeFolder("duskd").parentPath)
    let tag = firstTag + Array(app.description.utf8).digest % firstTag
    let link = "\(folder)/\(tag)"
    if !Files.exists(link) {
      guard Files.names(in: folder).count < limit else {
        throw InputError("\(limit) ids have been used in this login")
      }
      try Files.replaceLink(link, target: app.description)
    }
    guard Process.setFileLockLimit(tag) else { throw InputError("file locks have a hard limit") }
  }

  /// Takes from this process the name that it has inherited, if it has.
  package static func drop() {
    let tag = ProcessFiles.current.fileLockLimit ?? 0
    if tag >= firstTag { Process.setFileLockLimit(nil) }
  }

  private static func folder(in runtime: String) -> String { runtime + "/duskd/run-names" }
}

import DuskCore
import Posix
import Text
import XDG

/// The id that `duskctl run` gives a process and all its descendants, with no relay.
///
/// A variable would not do: Chromium and Electron overwrite what /proc shows of theirs, and
/// `dbus-update-activation-environment --all` would hand it to the whole session. So the process
/// gets a huge number as its soft limit on file locks. Linux has not enforced that limit since 2.4,
/// children inherit it, and /proc always shows it. A link in the runtime folder says what each
/// number stands for.
package struct RunName: Hashable, Sendable {
  private static let limit = 1024
  /// Far above any limit that someone would set in earnest, and below "unlimited".
  private static let firstTag: UInt64 = 1 << 62
  private static let forceTheme = "--force-theme"

  package let app: AppID
  package let forcesTheme: Bool

  package init(_ app: AppID, forcesTheme: Bool) {
    self.app = app
    self.forcesTheme = forcesTheme
  }

  package init?(of process: ProcessFiles, _ folders: Folders) {
    guard let tag = process.fileLockLimit, let runtime = folders.runtime else { return nil }
    self.init(at: "\(Self.folder(in: runtime))/\(tag)")
  }

  private init?(at link: String) {
    guard let words = Files.linkTarget(link)?.words, let app = try? AppID(words.first ?? "") else {
      return nil
    }
    self.init(app, forcesTheme: words.contains(Self.forceTheme))
  }

  /// Those that have been used in this login.
  package static func all(_ folders: Folders) -> [RunName] {
    guard let folder = folders.runtime.map(folder(in:)) else { return [] }
    return Files.names(in: folder).compactMap { RunName(at: "\(folder)/\($0)") }
  }

  /// Gives this process the name.
  package func adopt(_ folders: Folders) throws {
    let folder = Self.folder(in: try folders.privateRuntimeFolder("duskd").parentPath)
    let text = "\(app)" + (forcesTheme ? " " + Self.forceTheme : "")
    let tag = Self.firstTag + Array(text.utf8).digest % Self.firstTag
    let link = "\(folder)/\(tag)"
    if !Files.exists(link) {
      guard Files.names(in: folder).count < Self.limit else {
        throw InputError("\(Self.limit) ids have been used in this login")
      }
      try Files.replaceLink(link, target: text)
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

extension Environment {
  /// Takes this process out of any `duskctl run`, and returns its variables with the real bus.
  package static func leavingRun() -> Environment {
    RunName.drop()
    return current.withoutRelay
  }
}

import DuskFiles
import Linux

/// What earlier releases left among the user's files. Only this target knows of those.
///
/// Overrides of formats 1 and 2, ledgers and duskd.conf open as they are. An `OwedRestore` becomes a
/// ledger when that desktop's is next opened. The rest is done here, and is safe to repeat.
package enum Migrations {
  /// The `duskctl` command that runs them.
  package static let command = "__migrate"

  /// Quick enough for each start of the daemon. It may say yes when nothing is left to do.
  package static func areDue(in folders: Folders) -> Bool {
    all(in: folders).contains(where: \.isDue)
  }

  /// Returns what could not be done.
  package static func run(in folders: Folders, with files: UserFiles) -> [any Error] {
    all(in: folders).filter(\.isDue).flatMap { $0.run(with: files) }
  }

  private static func all(in folders: Folders) -> [any Migration] {
    [WrappedEntries(folders), BackendFiles(folders), FrontDropIn(folders)]
  }
}

protocol Migration {
  var isDue: Bool { get }
  /// Returns what could not be done.
  func run(with files: UserFiles) -> [any Error]
}

extension Sequence {
  /// A step that fails stops no other. Returns why they failed.
  func attemptEach(_ step: (Element) throws -> Void) -> [any Error] {
    compactMap { element in
      do { try step(element) } catch { return error }
      return nil
    }
  }
}

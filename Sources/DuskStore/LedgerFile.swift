import DuskCore
import Posix
import Text
import XDG

/// One desktop's ledger on disk. Nothing that is found there is ever destroyed unread.
package struct LedgerFile: Sendable {
  /// What release 1.1 kept, in a line such as `light dark owed - BreezeLight`.
  package struct OwedRestore: Equatable, Sendable {
    package let system: SystemScheme
    /// The side on which that release left the desktop.
    package let side: Scheme
    /// The user's colour scheme, on a desktop that has such.
    package let colors: String
  }

  private static let sizeLimit = 4 << 20

  package let path: String
  private let recordPath: String

  package init(named name: String, _ folders: Folders) {
    path = "\(Self.folder(folders))/\(name)"
    recordPath = "\(folders.state)/duskd/sync-\(name)"
  }

  /// Whoever reads and then writes a ledger holds the lock of this folder.
  package static func folder(_ folders: Folders) -> String { folders.state + "/duskd/ledgers" }

  package var exists: Bool { Files.exists(path) || Files.exists(recordPath) }

  /// What is stored, without repairing or reporting anything.
  package func peek() -> Ledger? {
    try? LedgerFormat.decode(Files.read(path, limit: Self.sizeLimit))
  }

  /// Nil if there is none. A damaged one is set aside.
  package func load() throws -> Ledger? {
    guard Files.exists(path) else { return nil }
    Replacement.removeLeftovers(of: path)
    do {
      return try LedgerFormat.decode(Files.read(path, limit: Self.sizeLimit))
    } catch LedgerFormat.Fault.damaged {
      try Self.setAside(path)
      return nil
    } catch LedgerFormat.Fault.newer {
      throw InputError("\(path) was written by a newer duskd; upgrade, or move that file away")
    }
  }

  /// Nil if release 1.1 has left nothing to put back. A damaged record is set aside.
  package func loadOwedRestore() throws -> OwedRestore? {
    guard Files.exists(recordPath) else { return nil }
    let words = Files.text(recordPath)?.trimmed.parts(" ", keepingEmpty: true) ?? []
    guard words.count >= 4, let system = SystemScheme(rawValue: words[0]),
      let side = Scheme(rawValue: words[3]) ?? Scheme(rawValue: words[1])
    else {
      if words == [""] { try Files.remove(recordPath) } else { try Self.setAside(recordPath) }
      return nil
    }
    guard words[2] == "owed" else {
      try Files.remove(recordPath)
      return nil
    }
    // A restore that was under way may not have landed.
    return OwedRestore(
      system: system, side: words[3] == "-" ? side : system.side.opposite,
      colors: words[4...].joined(separator: " "))
  }

  /// Returns once it is durable.
  package func save(_ ledger: Ledger) throws {
    let bytes = LedgerFormat.encode(ledger)
    guard bytes.count <= Self.sizeLimit else {
      throw InputError("the desktop's settings are over the limit of \(Self.sizeLimit) bytes")
    }
    try Files.replace(path, with: bytes, mode: 0o600)
    try Files.remove(recordPath)
  }

  private static func setAside(_ path: String) throws {
    let aside = Files.unusedName(startingWith: path + ".damaged-")
    try Files.move(path, to: aside)
    Log.warning(
      "\(path) is damaged, and was set aside as \(aside); the desktop's present look counts as yours"
    )
  }
}

import DuskCore
import Linux

/// One desktop's ledger on disk. Nothing that is found there is ever destroyed unread.
package struct LedgerFile: Sendable {
  private static let sizeLimit = 4 << 20

  package let path: String

  package init(named name: String, _ folders: Folders) {
    path = "\(Self.folder(folders))/\(name)"
  }

  /// Whoever reads and then writes a ledger holds the lock of this folder.
  package static func folder(_ folders: Folders) -> String { folders.state + "/duskd/ledgers" }

  package var exists: Bool { Files.exists(path) }

  /// What is stored, without repairing or reporting anything.
  package func peek() -> Ledger? {
    try? LedgerFormat.decode(Files.read(path, limit: Self.sizeLimit)).0
  }

  /// Nil if there is none. A damaged one is set aside, and what is readable of it takes its place.
  package func load() throws -> Ledger? {
    guard Files.exists(path) else { return nil }
    Replacement.removeLeftovers(of: path)
    do {
      let (ledger, isWhole) = try LedgerFormat.decode(Files.read(path, limit: Self.sizeLimit))
      if !isWhole {
        let repaired = try Replacement(LedgerFormat.encode(ledger), for: path, mode: 0o600)
        try Self.keepAside(path)
        try repaired.commit(durably: true)
      }
      return ledger
    } catch is LedgerFormat.NewerFormat {
      throw InputError("\(path) was written by a newer duskd; upgrade, or move that file away")
    }
  }

  /// Returns once it is durable.
  package func save(_ ledger: Ledger) throws {
    let bytes = LedgerFormat.encode(ledger)
    guard bytes.count <= Self.sizeLimit else {
      throw InputError("the desktop's settings are over the limit of \(Self.sizeLimit) bytes")
    }
    try Files.replace(path, with: bytes, mode: 0o600)
  }

  package static func keepAside(_ path: String) throws {
    let aside = try Files.keepAside(path)
    Log.warning(
      "\(path) is damaged, and was set aside as \(aside); what it has lost stays as it is")
  }
}

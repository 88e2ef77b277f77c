import DuskCore
import DuskFiles
import Linux

/// What release 1.1 kept in place of a ledger: a line such as `light dark owed - BreezeLight`.
package struct OwedRestore: Sendable {
  private let path: String

  package init(forLedger name: String, _ folders: Folders) {
    path = "\(folders.state)/duskd/sync-\(name)"
  }

  package var exists: Bool { Files.exists(path) }

  /// Turns it into the ledger. `present` reads the desktop, and `owed` gives what that release would
  /// have put back, from the scheme and the name of the colours. A damaged record is set aside.
  package func carryOver(
    to file: LedgerFile, present: () throws -> Look, owed: (SystemScheme, String) -> RoleValue
  ) throws {
    guard exists else { return }
    let words = Files.text(path)?.trimmed.parts(" ", keepingEmpty: true) ?? []
    guard words.count >= 4, let system = SystemScheme(rawValue: words[0]),
      let lastSide = Scheme(rawValue: words[3]) ?? Scheme(rawValue: words[1])
    else {
      if words != [""] { try LedgerFile.keepAside(path) }
      return try Files.remove(path)
    }
    if words[2] == "owed", !file.exists {
      // A restore that was under way may not have landed.
      let side = words[3] == "-" ? lastSide : system.side.opposite
      var ledger = Ledger(own: try present())
      // On any other side, the user has flipped the desktop since.
      if ledger.shown.side == side, side != system.side {
        for (role, value) in ledger.own where value.scheme != nil {
          ledger.own[role] = owed(system, words[4...].joined(separator: " "))
        }
      }
      ledger.isInCharge = true
      try file.save(ledger)
    }
    try Files.remove(path)
  }
}

import DuskBus
import DuskFiles
import Linux

/// What the files say is owed, whichever release has written them. It reads no desktop.
package struct StoredLedgers {
  /// One desktop for each ledger.
  package static let owners = DesktopFacts.all.filter { $0 != .compositor }

  private let folders: Folders

  package init(_ folders: Folders) { self.folders = folders }

  package var exist: Bool { Self.owners.contains(where: hasLedger) }

  /// With nothing owed, the portal has the user's own setting. Nil asks of any desktop.
  package func isOwed(on desktop: DesktopFacts?) -> Bool {
    guard let desktop else {
      return Self.owners.contains { isOwed(on: $0) || hasLedger($0) && file(of: $0).peek() == nil }
    }
    return file(of: desktop).peek().map { $0.isInCharge && !$0.displacedRoles.isEmpty } ?? false
  }

  private func hasLedger(_ desktop: DesktopFacts) -> Bool {
    file(of: desktop).exists || OwedRestore(forLedger: desktop.ledgerName, folders).exists
  }

  package func file(of desktop: DesktopFacts) -> LedgerFile {
    LedgerFile(named: desktop.ledgerName, folders)
  }
}

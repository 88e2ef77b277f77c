import DuskBus
import DuskCore
import DuskFiles
import DuskMigrations
import Linux

/// Runs jobs with the ledgers locked.
package struct Ledgers {
  /// Longer than a command that an ended daemon has left behind may take.
  private static let lockPatience = Duration.seconds(15)

  private let session: DesktopSession
  private let stored: StoredLedgers

  package init(in session: DesktopSession) {
    self.session = session
    stored = StoredLedgers(session.folders)
  }

  /// Puts back whatever is owed on any desktop. Returns what could not be.
  func restoreAll(runningOn desktop: DesktopFacts?) -> [String] {
    guard stored.exist else { return [] }
    var order = SyncOrder()
    order.desktop = desktop
    return run(order).failures + StoredLedgers.owners.compactMap(reportLosses)
  }

  /// First puts back what is owed on the other desktops, which share some settings with this one.
  /// With none running, that waits until the user's own look is asked for.
  package func run(_ order: SyncOrder, hookSides: @escaping () -> Set<Scheme> = { [] })
    -> DesktopSync.Outcome
  {
    var report = DesktopSync.Outcome()
    let folder = LedgerFile.folder(session.folders)
    do {
      try Files.createFolder(folder, durably: true)
      session.lock = try Descriptor(lockingFolder: folder, patience: Self.lockPatience)
    } catch {
      report.failures = ["your own settings could not be saved first: \(error)"]
      return report
    }
    defer { session.lock?.unlock() }

    var failures: [String] = []
    if order.desktop != nil || order.job.kind == .change && order.job.side == nil {
      for other in StoredLedgers.owners where other.ledgerName != order.desktop?.ledgerName {
        _ = attempt(.undo, on: other, &failures) { $0.isFromAnotherDesktop = order.desktop != nil }
      }
    }
    let outcome = order.desktop.flatMap { desktop in
      attempt(order.job, on: desktop, &failures) {
        ($0.configured, $0.hookSides) = (order.configured, hookSides)
      }
    }
    if let outcome {
      report = outcome
    } else {
      report.isInCharge = stored.isOwed(on: order.desktop)
    }
    report.failures = failures
    return report
  }

  /// Nil if it has failed, or had nothing to do.
  private func attempt(
    _ job: DesktopSync.Job, on facts: DesktopFacts, _ failures: inout [String],
    _ prepare: (inout LookChange) -> Void
  ) -> DesktopSync.Outcome? {
    let (desktop, file) = (session.desktop(facts), stored.file(of: facts))
    do {
      try OwedRestore(forLedger: facts.ledgerName, session.folders)
        .carryOver(to: file, present: desktop.read, owed: desktop.value)
      let ledger = try file.load()
      guard job.drives || ledger?.isInCharge == true else { return nil }
      var change = LookChange(on: desktop, stored: ledger, store: file.save)
      prepare(&change)
      defer { failures += change.failures }
      try change.run(job)
      return change.outcome
    } catch {
      failures.append("\(error)" + (job.side == nil ? owedNames(in: file) : ""))
      return nil
    }
  }

  /// Once, since nothing can mend them.
  private func reportLosses(on facts: DesktopFacts) -> String? {
    let file = stored.file(of: facts)
    guard var ledger = file.peek(), !ledger.lostRoles.isEmpty else { return nil }
    let titles = Role.allCases.filter { ledger.lostRoles.contains($0) && ledger.shown[$0] != nil }
    ledger.lostRoles = []
    try? file.save(ledger)
    guard !titles.isEmpty else { return nil }
    return "\(file.path) was damaged, so these may not be your own; check them in the desktop's "
      + "settings: " + titles.map(\.title).joined(separator: ", ")
  }

  /// So that the user can put them back by hand.
  private func owedNames(in file: LedgerFile) -> String {
    guard let ledger = file.peek(), ledger.isInCharge else { return "" }
    return ledger.displacedRoles.map {
      "; the \($0.title) was '\(ledger.own[$0]?.name.printable ?? "")'"
    }
    .joined()
  }
}

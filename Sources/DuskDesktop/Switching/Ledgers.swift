import DuskBus
import DuskCore
import DuskFiles
import DuskMigrations
import Linux

/// Runs jobs with the ledgers locked.
package struct Ledgers {
  /// Longer than a command that an ended daemon has left behind may take.
  private static let lockPatience = Duration.seconds(15)

  private static let undo = DesktopSync.Job(.change, drives: false, side: nil, yieldsToFlip: false)

  private let session: DesktopSession
  private var folders: Folders { session.folders }

  package init(in session: DesktopSession) { self.session = session }

  package func peek(at desktop: any Desktop) -> Ledger? { file(of: desktop).peek() }

  /// Puts back whatever is owed on any desktop. Returns what could not be.
  func restoreAll(runningOn desktop: (any Desktop)?) -> [String] {
    guard StoredLedgers(folders).exist else { return [] }
    return run(Self.undo, on: desktop).failures + StoredLedgers.owners.compactMap(reportLosses)
  }

  /// First puts back what is owed on the other desktops, which share some settings with this one.
  /// With none running, that waits until the user's own look is asked for.
  package func run(
    _ job: DesktopSync.Job, on desktop: (any Desktop)?, configured: ConfiguredLooks = [:],
    hookSides: @escaping () -> Set<Scheme> = { [] }
  ) -> SyncReport {
    var report = SyncReport()
    func attempt(
      on desktop: any Desktop, _ job: DesktopSync.Job, _ prepare: (inout LookChange) -> Void
    )
      -> LookChange?
    {
      do {
        let file = file(of: desktop)
        try OwedRestore(forLedger: desktop.facts.ledgerName, folders).carryOver(
          to: file, present: { try desktop.read(in: session) },
          owed: { desktop.value(for: $0, colors: $1, in: session) })
        let stored = try file.load()
        guard job.drives || stored?.isInCharge == true else { return nil }
        var change = LookChange(on: desktop, in: session, stored: stored, store: file.save)
        prepare(&change)
        defer { report.failures += change.failures.map(\.description) }
        try change.run(job)
        return change
      } catch {
        report.failures.append("\(error)" + owedNames(on: desktop, job))
        return nil
      }
    }
    do {
      try Files.createFolder(LedgerFile.folder(folders), durably: true)
      session.lock = try Descriptor(
        lockingFolder: LedgerFile.folder(folders), patience: Self.lockPatience)
    } catch {
      report.failures = ["your own settings could not be saved first: \(error)"]
      return report
    }
    defer { session.lock?.unlock() }

    if desktop != nil || job.kind == .change && job.side == nil {
      for other in StoredLedgers.owners where other.ledgerName != desktop?.facts.ledgerName {
        _ = attempt(on: other.desktop, Self.undo) { $0.isFromAnotherDesktop = desktop != nil }
      }
    }
    let change = desktop.flatMap {
      attempt(on: $0, job) { ($0.configured, $0.hookSides) = (configured, hookSides) }
    }
    if let change {
      (report.outcome, report.desktopSwitchesByItself) = (change.outcome, change.isAutomatic)
    } else {
      report.outcome.isInCharge = StoredLedgers(folders).isOwed(on: desktop?.facts)
    }
    return report
  }

  private func file(of desktop: any Desktop) -> LedgerFile {
    LedgerFile(named: desktop.facts.ledgerName, folders)
  }

  /// Once, since nothing can mend them.
  private func reportLosses(on facts: DesktopFacts) -> String? {
    let file = file(of: facts.desktop)
    guard var ledger = file.peek(), !ledger.lostRoles.isEmpty else { return nil }
    let titles = Role.allCases.filter { ledger.lostRoles.contains($0) && ledger.shown[$0] != nil }
    ledger.lostRoles = []
    try? file.save(ledger)
    guard !titles.isEmpty else { return nil }
    return "\(file.path) was damaged, so these may not be your own; check them in the desktop's "
      + "settings: " + titles.map(\.title).joined(separator: ", ")
  }

  /// So that the user can put them back by hand.
  private func owedNames(on desktop: any Desktop, _ job: DesktopSync.Job) -> String {
    guard job.side == nil, let ledger = peek(at: desktop), ledger.isInCharge else { return "" }
    return ledger.displacedRoles.map {
      "; the \($0.title) was '\(ledger.own[$0]?.name.printable ?? "")'"
    }
    .joined()
  }
}

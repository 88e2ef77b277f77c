import DuskCore
import DuskFiles
import DuskMigrations
import Linux

/// Runs jobs with the ledgers locked. The daemon and `duskctl disable` both come through here.
package struct Ledgers: Sendable {
  package struct Report: Sendable {
    package var outcome = DesktopSync.Outcome()
    /// One sentence each.
    package var failures: [String] = []
    package var desktopSwitchesByItself = false
  }

  /// Longer than a command that an ended daemon has left behind may take.
  private static let lockPatience = Duration.seconds(15)

  private static let undo = DesktopSync.Job(.change, drives: false, side: nil, yieldsToFlip: false)

  private let environment: Environment
  private let folders: Folders

  package init(_ environment: Environment) {
    self.environment = environment
    folders = Folders(environment)
  }

  package var exist: Bool { Desktops.withOwnLedger.contains(where: hasLedger) }

  package func peek(at desktop: any Desktop) -> Ledger? { file(of: desktop).peek() }

  /// Puts back whatever is owed on any desktop. Returns what could not be.
  package func restoreAll(runningOn desktop: (any Desktop)?) -> [String] {
    exist ? run(Self.undo, on: desktop).failures : []
  }

  /// First puts back what is owed on the other desktops, which share some settings with this one.
  /// With none running, that waits until the user's own look is asked for.
  package func run(
    _ job: DesktopSync.Job, on desktop: (any Desktop)?, configured: [Scheme: [Role: String]] = [:],
    hookSides: @escaping () -> Set<Scheme> = { [] }
  ) -> Report {
    var report = Report()
    let session = DesktopSession(environment)
    func attempt(
      on desktop: any Desktop, _ job: DesktopSync.Job, _ prepare: (inout LookChange) -> Void
    )
      -> LookChange?
    {
      do {
        let file = file(of: desktop)
        try OwedRestore(forLedger: desktop.ledgerName, folders).carryOver(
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
      for other in Desktops.withOwnLedger where other.ledgerName != desktop?.ledgerName {
        _ = attempt(on: other, Self.undo) { $0.isFromAnotherDesktop = desktop != nil }
      }
    }
    let change = desktop.flatMap {
      attempt(on: $0, job) { ($0.configured, $0.hookSides) = (configured, hookSides) }
    }
    if let change {
      (report.outcome, report.desktopSwitchesByItself) = (change.outcome, change.isAutomatic)
    } else {
      report.outcome.isInCharge = isOwed(on: desktop)
    }
    return report
  }

  /// With nothing owed, the portal has the user's own setting. Nil asks of any desktop.
  private func isOwed(on desktop: (any Desktop)?) -> Bool {
    guard let desktop else {
      return Desktops.withOwnLedger.contains {
        hasLedger($0) && peek(at: $0)?.isInCharge != false
      }
    }
    return peek(at: desktop).map { $0.isInCharge && !$0.displacedRoles.isEmpty } ?? false
  }

  private func hasLedger(_ desktop: any Desktop) -> Bool {
    file(of: desktop).exists || OwedRestore(forLedger: desktop.ledgerName, folders).exists
  }

  private func file(of desktop: any Desktop) -> LedgerFile {
    LedgerFile(named: desktop.ledgerName, folders)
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

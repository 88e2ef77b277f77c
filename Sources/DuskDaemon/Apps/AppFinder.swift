import DBus
import DuskApps
import DuskCore
import Linux
import Synchronization

/// Keeps the one table of processes, and the installed entries. It works on both off the loop.
final class AppFinder {
  struct Finding: Sendable {
    let row: ProcessTable.Row
    let clues: ProcessClues
  }

  typealias Examiner = ProcessExaminer<Report>

  /// What an examination brings back to the loop.
  struct Report: Sendable {
    fileprivate var finding: Finding?
    fileprivate var hasChanged = false
    fileprivate let catalog: AppCatalog
  }

  /// What the examiner's threads share.
  private final class Records: Sendable {
    private let environment: Environment
    private let folders: Folders
    private let catalog = Mutex(AppCatalog())
    private let table = Mutex((version: 0, processes: ProcessTable()))

    init(_ environment: Environment) {
      self.environment = environment
      folders = environment.folders
    }

    func freshCatalog() -> AppCatalog {
      catalog.withLock { catalog in
        catalog.refresh(environment)
        return catalog
      }
    }

    func examine(
      _ pid: Int32, handle: Descriptor?, claims: ProcessTable.Claims, paintedScheme: Scheme?,
      ifAmong wanted: Set<AppID>?
    ) -> Report {
      var clues = ProcessClues(of: pid, handle: handle, folders: folders)
      let catalog = freshCatalog()
      // A copy, since a look at the parent may hang, and must not do so with the lock held.
      var (version, processes) = table.withLock { $0 }
      if let wanted, processes[clues] == nil,
        Identification(of: clues, in: catalog).map({ wanted.contains($0.app) }) != true
      {
        return Report(catalog: catalog)
      }
      clues.readLibraries()
      processes.sweep { ProcessFiles($0.pid).status?.startTime == $0.startTime }
      let (row, hasChanged) = processes.update(
        clues, claims: claims, in: catalog, paintedScheme: paintedScheme
      ) { $0.parent > 1 ? ProcessClues(of: $0.parent, handle: nil, folders: folders) : nil }
      table.withLock { if $0.version == version { $0 = (version + 1, processes) } }
      return Report(
        finding: Finding(row: row, clues: clues), hasChanged: hasChanged, catalog: catalog)
    }
  }

  /// Entries have changed, so an earlier answer may no longer hold.
  var onNewEntries: () -> Void = {}
  var onAliases: (Aliases) -> Void = { _ in }
  /// A process that was identified before has turned out to be something else.
  var onProcessChange: (ProcessTable.Row) -> Void = { _ in }
  /// Nil where the desktop paints no app.
  var paintedScheme: () -> Scheme? = { nil }

  private let examiner: Examiner
  private let records: Records
  /// That of the last reading of the entries, if there has been one.
  private var catalogGeneration: Int?
  /// Nil unless the entries are being checked.
  private var awaitingEntries: [() -> Void]?

  init(on connection: Connection, environment: Environment) throws(SystemError) {
    examiner = try Examiner(on: connection)
    records = Records(environment)
  }

  var hasReadEntries: Bool { catalogGeneration != nil }

  /// With `wanted`, a process that is none of those apps is passed over, and gives nil.
  func identify(
    _ subject: Examiner.Subject, claims: ProcessTable.Claims = .init(),
    ifAmong wanted: Set<AppID>? = nil,
    completion: @escaping (Result<Finding?, Examiner.Failure>) -> Void
  ) {
    let examination: Examiner.Examination = { [records, scheme = paintedScheme()] in
      records.examine($0, handle: $1, claims: claims, paintedScheme: scheme, ifAmong: wanted)
    }
    examiner.examine(subject, by: examination) { [unowned self] result in
      // First, so that the front has the app's mode by the time that it hears of the app.
      if let report = try? result.get() { take(report) }
      completion(result.map(\.finding))
    }
  }

  /// Reads the entries if they have changed. Watching their folders would wake an idle daemon.
  func checkEntries(then completion: (() -> Void)? = nil) {
    let isChecking = awaitingEntries != nil
    awaitingEntries = (awaitingEntries ?? []) + (completion.map { [$0] } ?? [])
    guard !isChecking else { return }
    examiner.run { [records] in
      Report(catalog: records.freshCatalog())
    } completion: { [unowned self] result in
      let completions = awaitingEntries ?? []
      awaitingEntries = nil
      if let report = try? result.get() { take(report) }
      for completion in completions { completion() }
    }
  }

  private func take(_ report: Report) {
    let lastGeneration = catalogGeneration
    let hasNewEntries = report.catalog.generation > lastGeneration ?? 0
    if hasNewEntries {
      catalogGeneration = report.catalog.generation
      onAliases(report.catalog.aliases)
    }
    if report.hasChanged, let row = report.finding?.row { onProcessChange(row) }
    if hasNewEntries, lastGeneration != nil { onNewEntries() }
  }
}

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
    fileprivate var processes: [Int32] = []
    fileprivate let catalog: AppCatalog
  }

  /// What the examiner's threads share.
  private final class Records: Sendable {
    private let environment: Environment
    private let folders: Folders
    private let catalog = Mutex((entries: AppCatalog(), edits: try? Inotify()))
    private let table = Mutex((version: 0, processes: ProcessTable()))
    /// Which app each process was at the last search, and with which executable and entries.
    private let sightings = Mutex([Int32: (executable: String?, generation: Int, app: AppID?)]())

    init(_ environment: Environment) {
      self.environment = environment
      folders = environment.folders
    }

    func freshCatalog() -> AppCatalog {
      catalog.withLock { catalog in
        catalog.entries.refresh(environment, edits: catalog.edits)
        return catalog.entries
      }
    }

    func row(of pid: Int32) -> ProcessTable.Row? {
      ProcessFiles(pid).status.flatMap { status in
        table.withLock { $0.processes[pid, status.startTime] }
      }
    }

    /// A process that it has seen before costs one system call.
    func search(for apps: Set<AppID>) -> Report {
      let (catalog, all) = (freshCatalog(), ProcessFiles.all)
      sightings.withLock { [running = Set(all)] in
        for pid in $0.keys where !running.contains(pid) { $0[pid] = nil }
      }
      let found = all.filter { pid in
        let (executable, last) = (ProcessFiles(pid).executable, sightings.withLock { $0[pid] })
        if let last, last.executable == executable, last.generation == catalog.generation {
          return last.app.map(apps.contains) == true
        }
        // First, so that one whose files hang does so only once.
        sightings.withLock { $0[pid] = (executable, catalog.generation, nil) }
        guard Files.isOwn(ProcessFiles(pid).folder) else { return false }
        let app = Identification(
          of: ProcessClues(of: pid, handle: nil, folders: folders), in: catalog)?.app
        sightings.withLock { $0[pid]?.app = app }
        return app.map(apps.contains) == true
      }
      return Report(processes: found, catalog: catalog)
    }

    func examine(
      _ pid: Int32, handle: Descriptor?, claims: ProcessTable.Claims, paintedScheme: Scheme?
    ) -> Report {
      var clues = ProcessClues(of: pid, handle: handle, folders: folders)
      let catalog = freshCatalog()
      // A copy, since a look at the parent may hang, and must not do so with the lock held.
      var (version, processes) = table.withLock { $0 }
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

  func identify(
    _ subject: Examiner.Subject, claims: ProcessTable.Claims = .init(),
    completion: @escaping (Result<Finding?, Examiner.Failure>) -> Void
  ) {
    let examination: Examiner.Examination = { [records, scheme = paintedScheme()] in
      records.examine($0, handle: $1, claims: claims, paintedScheme: scheme)
    }
    examiner.examine(subject, by: examination) { [unowned self] result in
      // First, so that the front has the app's mode by the time that it hears of the app.
      if let report = try? result.get() { take(report) }
      completion(result.map(\.finding))
    }
  }

  /// One at a time, so that an app which is starting never queues behind a crowd.
  func identifyEach(_ subjects: [Examiner.Subject], completion: @escaping ([Finding?]) -> Void) {
    var findings: [Finding?] = []
    func identifyNext() {
      guard findings.count < subjects.count else { return completion(findings) }
      identify(subjects[findings.count]) {
        findings.append(try? $0.get())
        identifyNext()
      }
    }
    identifyNext()
  }

  /// Nil for a process that is no app. One that has been identified is not looked at again.
  func findApp(of pid: Int32, completion: @escaping (AppID?) -> Void) {
    func take(_ row: ProcessTable.Row?) {
      completion(row?.kind == .desktop ? nil : row?.identification?.app)
    }
    if let row = records.row(of: pid), row.identification != nil { return take(row) }
    identify(.process(pid)) { take((try? $0.get())?.row) }
  }

  /// Among all of the user's processes, by main ids.
  func findProcesses(of apps: Set<AppID>, completion: @escaping ([Int32]) -> Void) {
    guard !apps.isEmpty else { return completion([]) }
    examiner.run { [records] in
      records.search(for: apps)
    } completion: { [unowned self] result in
      if let report = try? result.get() { take(report) }
      completion((try? result.get())?.processes ?? [])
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

import DuskCore
import Linux

/// The processes that have been identified. Each is one app of one kind, whichever of its
/// connections asks. It does no I/O but through the closures that it is given.
package struct ProcessTable: Sendable {
  package struct Row: Equatable, Sendable {
    package let pid: Int32
    package let startTime: String
    package fileprivate(set) var identification: Identification?
    package fileprivate(set) var kind: CallerKind?
    /// Whether it has run a tool of the bus, which is gone too soon to be asked what it has read.
    package fileprivate(set) var hasHelper = false
    /// A registration comes on one connection, and counts for all.
    fileprivate var registeredIDs: [String] = []
    /// A hash of what `identification` was worked out from.
    fileprivate var basis: Int?

    package var key: String { ProcessFiles.key(of: pid, startTime: startTime) }
  }

  /// What one of its connections has said, or was told by an earlier daemon.
  package struct Claims: Sendable {
    package var registeredID = ""
    package var lastKind: CallerKind?

    package init(registeredID: String = "", lastKind: CallerKind? = nil) {
      self.registeredID = registeredID
      self.lastKind = lastKind
    }
  }

  private static let limit = 4096
  private static let registrationsPerProcess = 4

  private var rows: [Int32: Row] = [:]
  /// Hearing of each exit would wake an idle daemon, so ended processes are swept out as rows come.
  private var countAtNextSweep = 32

  package init() {}

  package var count: Int { rows.count }

  package subscript(process: ProcessClues) -> Row? { self[process.pid, process.startTime] }

  package subscript(pid: Int32, startTime: String) -> Row? {
    rows[pid].flatMap { $0.startTime == startTime ? $0 : nil }
  }

  /// Brings the process's row up to date. `paintedScheme` is nil where the desktop paints no app. Returns the row,
  /// and whether the connections that were identified before have to hear of it.
  package mutating func update(
    _ process: ProcessClues, claims: Claims, in catalog: AppCatalog, paintedScheme: Scheme?,
    parentOf: (ProcessClues) -> ProcessClues?
  ) -> (row: Row, hasChanged: Bool) {
    let before = self[process]
    var row = before ?? Row(pid: process.pid, startTime: process.startTime)
    if !claims.registeredID.isEmpty, !row.registeredIDs.contains(claims.registeredID),
      row.registeredIDs.count < Self.registrationsPerProcess
    {
      row.registeredIDs.append(claims.registeredID)
    }
    var process = process
    process.registeredAs = row.registeredIDs
    if case let basis = [process.hashValue, catalog.generation].hashValue, basis != row.basis {
      row.basis = basis
      row.identification = Identification(of: process, in: catalog)
      let parentOf = { [self] in parentOf($0).map(withRegistrations) }
      if let helped = row.identification?.helpedApp(of: process, in: catalog, parentOf: parentOf) {
        row.identification = helped.identification
        var app =
          self[helped.process] ?? Row(pid: helped.process.pid, startTime: helped.process.startTime)
        app.hasHelper = app.hasHelper || Identification.isBusTool(process)
        store(app)
      }
    }
    row.kind = CallerKind(of: process)
      .following(
        row.kind ?? claims.lastKind, toolkit: process.toolkit, paintedScheme: paintedScheme)
    store(row)
    let hasChanged =
      before?.kind != nil
      && (before?.identification, before?.kind) != (row.identification, row.kind)
    return (row, hasChanged)
  }

  /// Forgets the processes that have ended, whenever the table has doubled.
  package mutating func sweep(isRunning: (Row) -> Bool) {
    guard rows.count >= countAtNextSweep else { return }
    rows = rows.filter { isRunning($1) }
    countAtNextSweep = min(max(32, 2 * rows.count), Self.limit)
  }

  private func withRegistrations(_ process: ProcessClues) -> ProcessClues {
    var process = process
    process.registeredAs = self[process]?.registeredIDs ?? []
    return process
  }

  private mutating func store(_ row: Row) {
    if rows.count < Self.limit || rows[row.pid] != nil { rows[row.pid] = row }
  }
}

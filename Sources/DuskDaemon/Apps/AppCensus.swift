import DBus
import DuskApps
import DuskBus
import DuskCore
import DuskLaunch
import Posix
import Text

/// Lists the running apps from the table of processes, with how far each obeys. It brings the
/// table up to date when asked, so that an idle daemon need not hear of every connection.
final class AppCensus {
  private struct Question {
    let call: Invocation
    let withDetails: Bool
    /// Apps to look for among the processes that are not on the bus.
    let wanted: Set<AppID>
  }

  private typealias Subject = AppFinder.Examiner.Subject
  private typealias Connected = (name: BusName, record: CallerRecord)
  /// The record is nil for a process that is not on the bus.
  private typealias Found = (finding: AppFinder.Finding, record: CallerRecord?)

  private static let waitingLimit = 256
  private static let connectionLimit = 4096

  private let connection: Connection
  private let finder: AppFinder
  private let front: FrontService
  private let layers: () -> Layers
  /// Those who ask during a count get the next, since this one may be out of date for them.
  private var waiting: [Question] = []
  private var isCounting = false

  init(
    on connection: Connection, finder: AppFinder, front: FrontService,
    layers: @escaping () -> Layers
  ) {
    self.connection = connection
    self.finder = finder
    self.front = front
    self.layers = layers
  }

  func answer(_ call: Invocation, withDetails: Bool, including wanted: Set<AppID> = []) {
    guard waiting.count < Self.waitingLimit else { return call.fail(.tooManyLookups) }
    waiting.append(Question(call: call, withDetails: withDetails, wanted: wanted))
    count()
  }

  private func count() {
    guard !isCounting, !waiting.isEmpty else { return }
    isCounting = true
    let questions = waiting
    waiting = []
    listConnections { [self] records in
      let subjects = records.suffix(Self.connectionLimit).map {
        (Subject.connection($0), Optional($1))
      }
      examine(subjects[...], ifAmong: nil) { [self] found in
        let onBus = summarize(found)
        let missing = mainIDs(questions.flatMap(\.wanted)).subtracting(onBus.map(\.id))
        let others = missing.isEmpty ? [] : ProcessFiles.ownProcesses
        examine(others.map { (.process($0), nil) }[...], ifAmong: missing) { [self] found in
          reply(
            to: questions, onBus: onBus, offBus: summarize(found).filter { missing.contains($0.id) }
          )
          isCounting = false
          Process.releaseFreeMemory()
          count()
        }
      }
    }
  }

  private func reply(to questions: [Question], onBus: [RunningApp], offBus: [RunningApp]) {
    for question in questions {
      let wanted = mainIDs(Array(question.wanted))
      let apps = onBus + offBus.filter { wanted.contains($0.id) }
      question.call.reply(
        .array(of: "a{sv}", apps.map { $0.value(withDetails: question.withDetails) }))
    }
  }

  private func mainIDs(_ apps: [AppID]) -> Set<AppID> { Set(apps.map(layers().aliases.main(of:))) }

  private func listConnections(completion: @escaping ([Connected]) -> Void) {
    guard let portal = front.attached else {
      var unseen = CallerRecord()
      unseen.predatesFront = true
      return connection.call(.bus, "ListNames") { reply in
        let names = (try? reply.get())?.first?.elements.compactMap(\.busName) ?? []
        completion(names.filter(\.isUnique).map { ($0, unseen) })
      }
    }
    front.expectAnswer()
    connection.call(Endpoint.front.at(portal), "ListCallers", timeout: .seconds(1)) { reply in
      let pairs = (try? reply.get())?.first?.pairs ?? []
      completion(
        pairs.compactMap { name, value in
          BusName(validating: name).map { ($0, CallerRecord(value)) }
        })
    }
  }

  /// One at a time, so that an app which is starting never queues behind a crowd.
  private func examine(
    _ subjects: ArraySlice<(Subject, CallerRecord?)>, ifAmong wanted: Set<AppID>?,
    found: [Found] = [], completion: @escaping ([Found]) -> Void
  ) {
    guard let (subject, record) = subjects.first else { return completion(found) }
    finder.identify(subject, ifAmong: wanted) { [self] result in
      let more = (try? result.get()).map { [($0, record)] } ?? []
      examine(subjects.dropFirst(), ifAmong: wanted, found: found + more, completion: completion)
    }
  }

  private func summarize(_ found: [Found]) -> [RunningApp] {
    let adapters = Adapters(beside: Process.executable)
    var apps: [AppID: RunningApp] = [:]
    for process in Dictionary(grouping: found, by: \.finding.row.key).values {
      // The last look at it has seen the most.
      let finding = process[process.count - 1].finding
      guard let app = app(of: finding, records: process.compactMap(\.record), adapters: adapters)
      else { continue }
      if app.reach < apps[app.id]?.reach ?? .stopped { apps[app.id] = app }
    }
    return apps.values.sorted { $0.id < $1.id }
  }

  private func app(of finding: AppFinder.Finding, records: [CallerRecord], adapters: Adapters)
    -> RunningApp?
  {
    let asked = Set(records.flatMap(\.asked))
    let hasAsked = !asked.isEmpty || finding.row.hasHelper
    guard let identification = finding.row.identification,
      records.isEmpty || isApp(finding.clues, identification, hasAsked: hasAsked)
    else { return nil }
    var evidence = ReachEvidence(finding.clues)
    evidence.hasAskedForScheme = asked.contains(.colorScheme) || finding.row.hasHelper
    evidence.hasAskedForTheme = asked.contains(.gtkTheme)
    evidence.hasAdapter = asked.contains(.paint)
    evidence.predatesFront = records.contains(where: \.predatesFront)
    let canLoadAdapter = finding.clues.toolkit.map(adapters.variables(for:))?.isEmpty == false
    var app = RunningApp(
      id: layers().aliases.main(of: identification.app),
      reach: evidence.reach(
        desktopPaints: finder.paintedScheme() != nil, canLoadAdapter: canLoadAdapter))
    app.process = UInt32(finding.clues.pid)
    app.clue = identification.clue.rawValue
    app.hasAsked = hasAsked
    app.hasAdapter = evidence.hasAdapter
    app.told = records.first { !$0.asked.isEmpty }?.told
    return app
  }

  /// Most connections are services, which nobody would want in a list of apps.
  private func isApp(_ process: ProcessClues, _ found: Identification, hasAsked: Bool) -> Bool {
    if process.isRelayed { return true }
    guard !["duskd", "duskctl"].contains(process.executable?.baseName) else { return false }
    if layers().mode(of: found.app) != .follow { return true }
    guard !CallerKind.isOfDesktop(process) else { return false }
    let hasNoEntry = found.clue == .name || found.clue == .helper
    return found.isListed || hasNoEntry && hasAsked && !process.isService
  }
}

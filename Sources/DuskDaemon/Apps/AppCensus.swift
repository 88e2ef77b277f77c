import DBus
import DuskApps
import DuskBus
import DuskCore
import Linux

/// Lists the running apps from the table of processes, with how far each obeys. It brings the
/// table up to date when asked, so that an idle daemon need not hear of every connection.
final class AppCensus {
  private struct Question {
    let call: Invocation
    /// The user has asked, and so the apps are looked at.
    let withDetails: Bool
    /// Apps to look for among the processes that are not on the bus.
    let wanted: Set<AppID>
    let wantsOthers: Bool
  }

  private typealias Subject = AppFinder.Examiner.Subject
  private typealias Connected = (name: BusName, record: CallerRecord)
  /// The connection is nil for a process that is not on the bus.
  private typealias Found = (finding: AppFinder.Finding, connection: Connected?)
  private typealias Candidate = AppJudge.Candidate

  private static let waitingLimit = 256
  private static let connectionLimit = 4096

  private let context: Context
  private let front: FrontService
  private let judge: AppJudge
  private let background: Background
  /// Those who ask during a count get the next, since this one may be out of date for them.
  private var waiting: [Question] = []
  private let counts = OneAtATime()

  init(_ context: Context, front: FrontService, terminals: TerminalDriver) throws(SystemError) {
    self.context = context
    background = try Background(on: context.loop)
    self.front = front
    judge = AppJudge(context: context, terminals: terminals, background: background)
  }

  func answer(
    _ call: Invocation, withDetails: Bool, including wanted: Set<AppID> = [], andOthers: Bool = true
  ) {
    guard waiting.count < Self.waitingLimit else { return call.fail(.tooManyLookups) }
    waiting.append(
      Question(call: call, withDetails: withDetails, wanted: wanted, wantsOthers: andOthers))
    counts.run { [unowned self] done in count(then: done) }
  }

  /// Answers all the questions that wait, from one look at the processes.
  private func count(then done: @escaping () -> Void) {
    let questions = waiting
    waiting = []
    // Nothing announces a theme that the user names in a toolkit's own file.
    front.look.readAgain()
    findCandidates(for: questions) { [self] candidates, offBus in
      let asked = questions.filter(\.withDetails)
      let lookedAt =
        asked.contains(where: \.wantsOthers)
        ? Set(candidates.map(\.app.id)) : mainIDs(asked.flatMap(\.wanted))
      judge.judge(candidates, lookingAt: lookedAt) { [self] apps in
        reply(to: questions, with: apps, offBus: offBus)
        Process.releaseFreeMemory()
        done()
      }
    }
  }

  /// Looks on the bus first. Only for a wanted app that is not there does it look at every process.
  private func findCandidates(
    for questions: [Question], completion: @escaping ([Candidate], _ offBus: Set<AppID>) -> Void
  ) {
    let wanted = mainIDs(questions.flatMap(\.wanted))
    let wantsAll = questions.contains(where: \.wantsOthers)
    listSubjects(of: wantsAll ? nil : wanted) { [self] subjects in
      examine(subjects) { [self] found in
        let onBus = candidates(found).filter { wantsAll || wanted.contains($0.app.id) }
        let missing = wanted.subtracting(onBus.map(\.app.id))
        context.apps.findProcesses(of: missing) { [self] processes in
          examine(processes.map { (.process($0), nil) }) { [self] found in
            let offBus = candidates(found).filter { missing.contains($0.app.id) }
            // Each is also entered as stopped. The judge keeps the entry that obeys best.
            completion(onBus + offBus + missing.map(candidate(for:)), missing)
          }
        }
      }
    }
  }

  private func reply(to questions: [Question], with apps: [RunningApp], offBus: Set<AppID>) {
    for question in questions {
      let wanted = mainIDs(Array(question.wanted))
      let listed = apps.filter {
        wanted.contains($0.id) || question.wantsOthers && !offBus.contains($0.id)
      }
      question.call.reply(
        .array(of: "a{sv}", listed.map { $0.value(withDetails: question.withDetails) }))
    }
  }

  private func mainIDs(_ apps: [AppID]) -> Set<AppID> {
    Set(apps.map(context.layers.aliases.main(of:)))
  }

  /// The connections that may be those apps'. For nil, all; and the terminals.
  private func listSubjects(
    of apps: Set<AppID>?, completion: @escaping ([(Subject, Connected?)]) -> Void
  ) {
    listConnections(of: apps) { [self] records in
      let connected = records.suffix(Self.connectionLimit).map {
        (Subject.connection($0.name), Optional($0))
      }
      guard apps == nil else { return completion(connected) }
      background.run { [home = context.folders.home] in
        // Some terminals never connect to the bus. A server with no window is not worth listing.
        ProcessFiles.all.filter {
          KnownTerminal.running(as: $0, in: home) != nil && !ProcessFiles($0).ptyMasters.isEmpty
        }
      } then: { terminals in
        completion(connected + terminals.map { (.process($0), nil) })
      }
    }
  }

  private func listConnections(of apps: Set<AppID>?, completion: @escaping ([Connected]) -> Void) {
    guard let portal = front.attached else {
      var unseen = CallerRecord()
      unseen.predatesFront = true
      return context.connection.call(.bus, "ListNames") { reply in
        let names = (try? reply.get())?.first?.elements.compactMap(\.busName) ?? []
        completion(names.filter(\.isUnique).map { ($0, unseen) })
      }
    }
    front.expectAnswer()
    let names = apps.map { $0.map(\.description) + Scheme.allCases.map(\.nameOfHeldApps) }
    context.connection.call(
      Endpoint.front.at(portal), "ListCallers", [.strings(names ?? [])],
      timeout: .seconds(1)
    ) {
      reply in
      let pairs = (try? reply.get())?.first?.pairs ?? []
      completion(
        pairs.compactMap { name, value in
          BusName(validating: name).map { ($0, CallerRecord(value)) }
        })
    }
  }

  private func examine(_ subjects: [(Subject, Connected?)], completion: @escaping ([Found]) -> Void)
  {
    context.apps.identifyEach(subjects.map(\.0)) { findings in
      completion(
        zip(findings, subjects).compactMap { finding, subject in finding.map { ($0, subject.1) } })
    }
  }

  /// One for each process that is an app.
  private func candidates(_ found: [Found]) -> [Candidate] {
    Dictionary(grouping: found, by: \.finding.row.key).values.compactMap { process in
      // The last look at it has seen the most.
      candidate(for: process[process.count - 1].finding, process.compactMap(\.connection))
    }
  }

  /// As if it were not running.
  private func candidate(for id: AppID) -> Candidate {
    let aliases = context.layers.aliases
    return Candidate(
      app: RunningApp(id: aliases.main(of: id), verdict: Verdict(.stopped)),
      ids: aliases.ids(of: id))
  }

  private func candidate(for finding: AppFinder.Finding, _ connections: [Connected]) -> Candidate? {
    let records = connections.map(\.record)
    let asked = Set(records.flatMap(\.asked))
    let hasAsked = !asked.isEmpty || finding.row.hasHelper
    guard let identification = finding.row.identification,
      records.isEmpty || isApp(finding.clues, identification, hasAsked: hasAsked)
    else { return nil }
    var candidate = candidate(for: identification.app)
    let adapters = connections.filter { $0.record.asked.contains(.paint) }.map(\.name)
    if !finding.clues.copiesLookAtStart { candidate.adapters = adapters }
    // Under a light theme, a Qt app that is dark unasked has made itself so.
    let looks = front.look.looks
    if finding.clues.toolkit == .qt, looks.gtkThemes[.light] == looks.gtkTheme {
      candidate.usualSide = .light
    }
    var evidence = ReachEvidence(finding.clues)
    evidence.hasAskedForScheme = asked.contains(.colorScheme) || finding.row.hasHelper
    evidence.showsDocuments = identification.showsDocuments
    evidence.hasAskedForTheme = asked.contains(.gtkTheme)
    evidence.hasAdapter = !adapters.isEmpty
    evidence.predatesFront = records.contains(where: \.predatesFront)
    candidate.evidence = evidence
    candidate.app.process = UInt32(finding.clues.pid)
    candidate.app.clue = identification.clue.rawValue
    candidate.app.hasAsked = hasAsked
    candidate.app.hasAdapter = evidence.hasAdapter
    candidate.app.told = records.first { !$0.asked.isEmpty }?.told
    return candidate
  }

  /// Most connections are services, which nobody would want in a list of apps.
  private func isApp(_ process: ProcessClues, _ found: Identification, hasAsked: Bool) -> Bool {
    guard !["duskd", "duskctl"].contains(process.executable?.baseName) else { return false }
    if context.layers.state(of: found.app).drawnMode != .follow { return true }
    guard !CallerKind.isOfDesktop(process) else { return false }
    let hasNoEntry = found.clue == .name || found.clue == .helper
    return found.isListed || hasNoEntry && hasAsked && !process.isService
  }
}

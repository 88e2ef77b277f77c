import DBus
import DuskApps
import DuskBus
import DuskCore
import DuskTerminals
import Linux

/// Gathers the evidence on how far apps obey: from their adapters, and from the user's files.
final class AppJudge {
  struct Candidate: Sendable {
    /// Without its verdict.
    var app: RunningApp
    /// All that it has, the main one among them.
    let ids: [AppID]
    /// Nil for an app that is not running.
    var evidence: ReachEvidence?
    var adapters: [BusName] = []
  }

  /// An adapter first lets its app settle, and then waits for a frame.
  private static let reportPatience = Duration.milliseconds(1500)

  private let connection: Connection
  private let environment: Environment
  private let background: Background
  private let terminals: TerminalDriver
  private let layers: () -> Layers

  init(
    on connection: Connection, environment: Environment, terminals: TerminalDriver, worker: Worker,
    layers: @escaping () -> Layers
  ) throws(SystemError) {
    self.terminals = terminals
    self.layers = layers
    self.connection = connection
    self.environment = environment
    background = try Background(on: connection.loop, sharing: worker)
  }

  /// The result has one entry for each app. One that is not running needs advice to be in it.
  func judge(
    _ candidates: [Candidate], desktopPaints: Bool, completion: @escaping ([RunningApp]) -> Void
  ) {
    addReports(to: candidates) { [self] candidates in
      terminals.whenSettled { [self] state in
        background.run(
          { [environment, layers = layers()] in
            let judged = Self.addingTerminals(state, layers, to: candidates, environment)
            return Self.verdicts(on: judged, desktopPaints, environment)
          }, then: completion)
      }
    }
  }

  private func addReports(to candidates: [Candidate], completion: @escaping ([Candidate]) -> Void) {
    var candidates = candidates
    var awaited = candidates.map(\.adapters.count).reduce(0, +)
    guard awaited > 0 else { return completion(candidates) }
    for (index, candidate) in candidates.enumerated() {
      for name in candidate.adapters {
        connection.call(.adapter(at: name), "Report", timeout: Self.reportPatience) { reply in
          let value = try? reply.get().first
          if let report = AdapterReport({ value?[$0]?.uint32 ?? 0 }) {
            candidates[index].evidence?.report = report
          }
          awaited -= 1
          if awaited == 0 { completion(candidates) }
        }
      }
    }
  }

  private static func addingTerminals(
    _ state: TerminalState, _ layers: Layers, to candidates: [Candidate], _ environment: Environment
  ) -> [Candidate] {
    let ways = TerminalWays(environment)
    return candidates.map { candidate in
      var candidate = candidate
      let (id, pid) = (candidate.app.id, Int32(clamping: candidate.app.process))
      candidate.evidence?.terminal = ways.verdict(
        on: pid, as: id, in: layers.state(of: id).scheme, state)
      return candidate
    }
  }

  private static func verdicts(
    on candidates: [Candidate], _ desktopPaints: Bool, _ environment: Environment
  ) -> [RunningApp] {
    let (known, adapters) = (KnownApps(environment), Adapters(beside: Process.executable))
    let styleSheets = [3, 4].map { UserStyleSheet.coloring(gtk: $0, in: Folders(environment)) }
    var apps: [AppID: RunningApp] = [:]
    for candidate in candidates {
      var app = candidate.app
      let row = known.verdict(on: candidate.ids)
      if var evidence = candidate.evidence {
        let toolkit = evidence.clues.toolkit
        evidence.known = row
        evidence.styleSheet = toolkit?.gtkVersion.flatMap { styleSheets[$0 - 3] }
        app.verdict = evidence.verdict(
          desktopPaints: desktopPaints,
          canLoadAdapter: toolkit.map(adapters.variables(for:))?.isEmpty == false)
      } else if let row {
        app.verdict.advice = row.advice
      } else {
        continue
      }
      if apps[app.id].map({ app.reach < $0.reach }) != false { apps[app.id] = app }
    }
    return apps.values.sorted { $0.id < $1.id }
  }
}

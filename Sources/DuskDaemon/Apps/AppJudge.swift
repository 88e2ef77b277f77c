import DBus
import DuskApps
import DuskBus
import DuskCore
import DuskTerminals
import Linux

/// Gathers the evidence on how far apps obey: from their adapters, and from the user's files.
struct AppJudge {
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

  let context: Context
  let terminals: TerminalDriver
  let background: Background

  /// The result has one entry for each app. One that is not running needs advice to be in it.
  func judge(_ candidates: [Candidate], completion: @escaping ([RunningApp]) -> Void) {
    addReports(to: candidates) { candidates in
      findStyleSheets(for: candidates) { sheets in
        let rows = candidates.flatMap(\.ids).map(\.description)
        context.workers.testSettings(KnownApps.settingConditions(of: rows)) {
          terminals.whenSettled { conclude(on: candidates, sheets, $0, completion: completion) }
        }
      }
    }
  }

  private func findStyleSheets(for candidates: [Candidate], then: @escaping ([Int: String]) -> Void)
  {
    guard candidates.contains(where: { $0.evidence?.clues.toolkit?.gtkVersion != nil }) else {
      return then([:])
    }
    context.workers.run(DesktopJobs.findStyleSheets, Nothing()) { then($0 ?? [:]) }
  }

  private func addReports(to candidates: [Candidate], completion: @escaping ([Candidate]) -> Void) {
    var candidates = candidates
    var awaited = candidates.map(\.adapters.count).reduce(0, +)
    guard awaited > 0 else { return completion(candidates) }
    for (index, candidate) in candidates.enumerated() {
      for name in candidate.adapters {
        context.connection.call(.adapter(at: name), "Report", timeout: Self.reportPatience) {
          reply in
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

  private func conclude(
    on candidates: [Candidate], _ styleSheets: [Int: String], _ terminals: TerminalState,
    completion: @escaping ([RunningApp]) -> Void
  ) {
    let (layers, desktopPaints) = (context.layers, context.apps.paintedScheme() != nil)
    background.run { [environment = context.environment, settings = context.workers.settings] in
      let ways = TerminalWays(environment, settings: settings)
      let adapters = Adapters(beside: Process.executable)
      return candidates.compactMap { candidate -> RunningApp? in
        var app = candidate.app
        let row = ways.known.verdict(on: candidate.ids)
        guard var evidence = candidate.evidence else {
          return row.map { RunningApp(id: app.id, verdict: Verdict(.stopped, $0.advice)) }
        }
        let (toolkit, scheme) = (evidence.clues.toolkit, layers.state(of: app.id).scheme)
        evidence.known = row
        evidence.styleSheet = toolkit?.gtkVersion.flatMap { styleSheets[$0] }
        evidence.terminal = ways.verdict(on: evidence.clues.pid, as: app.id, in: scheme, terminals)
        app.verdict = evidence.verdict(
          desktopPaints: desktopPaints,
          canLoadAdapter: toolkit.map(adapters.variables(for:))?.isEmpty == false)
        return app
      }
    } then: { apps in
      let best = Dictionary(apps.map { ($0.id, $0) }) { $1.reach < $0.reach ? $1 : $0 }
      completion(best.values.sorted { $0.id < $1.id })
    }
  }
}

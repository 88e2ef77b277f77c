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
    var usualSide: Scheme?
  }

  /// An adapter first lets its app settle, and then waits for a frame.
  private static let reportPatience = Duration.milliseconds(1500)

  let context: Context
  let terminals: TerminalDriver
  let background: Background

  /// The result has one entry for each app. One that is not running needs advice to be in it.
  /// Only the apps in `lookedAt` are pictured for it; the others say what they have last seen.
  func judge(
    _ candidates: [Candidate], lookingAt lookedAt: Set<AppID>,
    completion: @escaping ([RunningApp]) -> Void
  ) {
    addReports(to: candidates, lookedAt) { candidates in
      findStyleSheets(for: candidates) { sheets in
        testSettings(of: candidates) { settings in
          let known = KnownApps(context.folders, settings: settings)
          terminals.whenSettled {
            conclude(on: candidates, sheets, known, $0, completion: completion)
          }
        }
      }
    }
  }

  private func testSettings(of candidates: [Candidate], then: @escaping ([String: Bool]) -> Void) {
    let conditions = KnownApps.settingConditions(of: candidates.flatMap(\.ids))
    guard !conditions.isEmpty else { return then([:]) }
    context.workers.run(DesktopJobs.testSettings, conditions) { then($0 ?? [:]) }
  }

  private func findStyleSheets(for candidates: [Candidate], then: @escaping ([Int: String]) -> Void)
  {
    guard candidates.contains(where: { $0.evidence?.clues.toolkit?.gtkVersion != nil }) else {
      return then([:])
    }
    context.workers.run(DesktopJobs.findStyleSheets, Nothing()) { then($0 ?? [:]) }
  }

  private func addReports(
    to candidates: [Candidate], _ lookedAt: Set<AppID>, completion: @escaping ([Candidate]) -> Void
  ) {
    var candidates = candidates
    var awaited = candidates.map(\.adapters.count).reduce(0, +)
    guard awaited > 0 else { return completion(candidates) }
    for (index, candidate) in candidates.enumerated() {
      for name in candidate.adapters {
        let looks = Value.bool(lookedAt.contains(candidate.app.id))
        context.connection.call(.adapter(at: name), "Report", [looks], timeout: Self.reportPatience)
        {
          reply in
          if let value = try? reply.get().first,
            candidates[index].evidence?.report?.hasWindow != true
          {
            candidates[index].evidence?.report = AdapterReport(usualSide: candidate.usualSide) {
              value[$0]?.uint32 ?? 0
            }
          }
          awaited -= 1
          if awaited == 0 { completion(candidates) }
        }
      }
    }
  }

  private func conclude(
    on candidates: [Candidate], _ styleSheets: [Int: String], _ known: KnownApps,
    _ terminals: TerminalState,
    completion: @escaping ([RunningApp]) -> Void
  ) {
    let (layers, desktopPaints) = (context.layers, context.apps.paintedScheme() != nil)
    background.run { [environment = context.environment] in
      let ways = TerminalWays(environment)
      let adapters = Adapters(beside: Process.executable)
      return candidates.compactMap { candidate -> RunningApp? in
        var app = candidate.app
        let state = layers.state(of: app.id)
        let row = state.heldSide == nil ? known.verdict(on: candidate.ids) : nil
        guard var evidence = candidate.evidence else {
          return row.map { RunningApp(id: app.id, verdict: Verdict(.stopped, $0.advice)) }
        }
        guard state.heldSide == nil else {
          app.verdict = Verdict(.inverted)
          return app
        }
        let (toolkit, scheme) = (evidence.clues.toolkit, state.scheme)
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

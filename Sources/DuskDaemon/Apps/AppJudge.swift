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
      addStyleSheets(to: candidates) { candidates in
        let rows = candidates.flatMap(\.ids).map(\.description)
        context.workers.testSettings(KnownApps.settingConditions(of: rows)) {
          terminals.whenSettled { conclude(on: candidates, $0, completion: completion) }
        }
      }
    }
  }

  private func conclude(
    on candidates: [Candidate], _ state: TerminalState, completion: @escaping ([RunningApp]) -> Void
  ) {
    let (environment, layers, settings) = (
      context.environment, context.layers, context.workers.settings
    )
    let desktopPaints = context.apps.paintedScheme() != nil
    background.run(
      {
        let ways = TerminalWays(environment, settings: settings)
        return Self.verdicts(on: candidates, desktopPaints, ways.known) { app in
          ways.verdict(
            on: Int32(clamping: app.process), as: app.id, in: layers.state(of: app.id).scheme, state
          )
        }
      }, then: completion)
  }

  private func addStyleSheets(
    to candidates: [Candidate], completion: @escaping ([Candidate]) -> Void
  ) {
    let versions = candidates.map { $0.evidence?.clues.toolkit?.gtkVersion }
    guard versions.contains(where: { $0 != nil }) else { return completion(candidates) }
    context.workers.run(DesktopJobs.findStyleSheets, Nothing()) { paths in
      var candidates = candidates
      for (index, version) in versions.enumerated() {
        candidates[index].evidence?.styleSheet = version.flatMap {
          paths?.dropFirst($0 - 3).first ?? nil
        }
      }
      completion(candidates)
    }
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

  private static func verdicts(
    on candidates: [Candidate], _ desktopPaints: Bool, _ known: KnownApps,
    asTerminal: (RunningApp) -> Verdict?
  ) -> [RunningApp] {
    let adapters = Adapters(beside: Process.executable)
    var apps: [AppID: RunningApp] = [:]
    for candidate in candidates {
      var app = candidate.app
      let row = known.verdict(on: candidate.ids)
      if var evidence = candidate.evidence {
        let toolkit = evidence.clues.toolkit
        (evidence.known, evidence.terminal) = (row, asTerminal(app))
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

import DBus
import DuskBus
import DuskCore
import DuskSetup
import Linux

extension Command {
  static let reset = Command(
    name: "reset", summary: "End every override and inversion, and print what they were",
    details: "The configuration stays.", examples: ["duskctl reset"]
  ) { _ in
    let bus = try Connection.sessionBus()
    let session = try bus.state(of: nil).override
    var removed: [(row: [String], request: Request)] =
      session == .follow ? [] : [(["(session)", session.rawValue], .set(.follow, for: nil))]
    for (app, mode) in try bus.overrides().sorted(by: { $0.key < $1.key }) {
      removed.append((["\(app)", mode.rawValue], .set(.follow, for: app)))
    }
    for (app, inversion) in try bus.inversions().sorted(by: { $0.key < $1.key }) {
      removed.append((["\(app)", "invert " + inversion.rawValue], .invert(app, .never)))
    }
    var failure: BusError?
    var rows: [[String]] = []
    // Many at once share a save. The bus limits how many may wait for their replies.
    for start in stride(from: 0, to: removed.count, by: 100) where failure == nil {
      let batch = removed[start...].prefix(100)
      var answered = 0
      for (row, request) in batch {
        bus.call(request.target, request.member, request.arguments) { reply in
          answered += 1
          if case .failure(let error) = reply {
            failure = error
            return
          }
          rows.append(row)
        }
      }
      bus.loop.run { answered == batch.count }
    }
    Terminal.print(Columns.table(rows))
    if let failure { throw failure }
    ChangeCaveats(on: bus, environment: .current).desktopFailure.map(Log.warning)
  }
}

import DBus
import DuskBus
import DuskCore
import DuskSetup
import Linux

extension Command {
  static let reset = Command(
    name: "reset", summary: "Set every override to follow, and print what they were",
    details: "The configuration stays.", examples: ["duskctl reset"]
  ) { _ in
    let bus = try Connection.sessionBus()
    let session = try bus.state(of: nil).override
    let apps = Request.overrides(in: try bus.ask(.list)).sorted { $0.key < $1.key }
    let removed: [(app: AppID?, mode: Mode)] =
      (session == .follow ? [] : [(nil, session)]) + apps.map { ($0, $1) }
    var failure: BusError?
    var rows: [[String]] = []
    // Many at once share a save. The bus limits how many may wait for their replies.
    for start in stride(from: 0, to: removed.count, by: 100) where failure == nil {
      let batch = removed[start...].prefix(100)
      var answered = 0
      for (app, mode) in batch {
        let request = Request.set(.follow, for: app)
        bus.call(request.target, request.member, request.arguments) { reply in
          answered += 1
          if case .failure(let error) = reply {
            failure = error
            return
          }
          rows.append([app?.description ?? "(session)", mode.rawValue])
        }
      }
      bus.loop.run { answered == batch.count }
    }
    Terminal.print(Columns.table(rows))
    if let failure { throw failure }
    ChangeCaveats(on: bus, environment: .current).desktopFailure.map(Log.warning)
  }
}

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
    let (ended, failure) = try bus.reset()
    Terminal.print(Columns.table(ended.map { [$0?.description ?? "(session)", $1] }))
    if let failure { throw failure }
    ChangeCaveats(on: bus, environment: .current).desktopFailure.map(Log.warning)
  }
}

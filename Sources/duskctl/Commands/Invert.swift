import DBus
import DuskBus
import DuskCore
import DuskSetup
import Linux

extension Command {
  static let invert = Command(
    name: "invert", summary: "Flip an app that has no dark mode by inverting its colours",
    details:
      "The desktop inverts the app's windows whenever its scheme is WHEN: dark for an app that is always "
      + "light, light for one that is always dark, or never. Without WHEN, duskd looks at the app's window, "
      + "prints the side that it lacks, and shows that at once.",
    operands: [
      Operand(
        name: "WHEN", candidates: .words(Inversion.allCases.map(\.rawValue)), count: .optional)
    ],
    options: [.app(help: "The app"), .notify],
    examples: ["duskctl invert --focused", "duskctl invert dark --app org.gnome.Evince"]
  ) { arguments in
    try arguments.notifyingOfErrors {
      let inversion = try parsed { try arguments.operands.first.map(Inversion.init(parsing:)) }
      guard let app = try arguments.app() else {
        throw UsageError("invert needs --app, --pid or --focused")
      }
      let bus = try Connection.sessionBus()
      // That starts the daemon, which first has to hear of the compositor.
      _ = try bus.state(of: app)
      guard inversion == .never || bus.daemonStatus?.canInvert == true else {
        throw InputError(Setup(in: .current).obstacleToInversion)
      }
      bus.endOffer()
      let reply = try bus.ask(.invert(app, inversion), timeout: .seconds(15))
      Terminal.print(reply.compactMap(\.string))
      guard let inversion, inversion != .never else { return }
      ChangeCaveats(on: bus, environment: .current).caveat(onInverting: app, inversion).map(
        arguments.warn)
    }
  }
}

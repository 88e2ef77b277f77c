import DBus
import DuskBus

extension Command {
  static let pick = Command(
    name: "pick", summary: "Print whichever argument fits the scheme",
    operands: [
      Operand(name: "LIGHT", candidates: .files), Operand(name: "DARK", candidates: .files),
    ],
    options: [.app],
    examples: ["bat --theme \"$(duskctl pick GitHub Dracula)\"", "duskctl pick -- --light --dark"]
  ) { arguments in
    let app = try arguments.app()
    let isDark = try Connection.sessionBus().state(of: app).drawnScheme == .dark
    Terminal.print(arguments.operands[isDark ? 1 : 0])
  }
}

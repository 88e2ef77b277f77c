import DuskCommandLine
import DuskCore
import DuskSetup
import Posix

extension Command {
  static let wrap = Command(
    name: "wrap", summary: "Make an app's launcher entry go through run",
    details:
      "ID is the desktop entry's name, which Tab completes. Wrap again when an upgrade changes the entry.",
    operands: [Operand(name: "ID", candidates: .installedApps)], options: [forceTheme],
    examples: ["duskctl wrap firefox-esr", "duskctl set light --app firefox-esr"]
  ) { arguments in
    let typed = try Arguments.app(typed: arguments.operands[0])
    try Wrapping(.current)
      .wrap(typed, duskctl: Process.executable, forcesTheme: arguments.has(forceTheme)).show()
  }
}

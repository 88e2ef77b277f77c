import DuskCommandLine
import DuskFiles
import Posix

extension Command {
  static let unwrap = Command(
    name: "unwrap", summary: "Undo wrap", operands: [Operand(name: "ID", candidates: .wrappedApps)],
    examples: ["duskctl unwrap firefox-esr"]
  ) { arguments in
    let app = try installedApp(arguments.operands[0])
    let changes = try Wrappers(.current).unwrap(app)
    report(changes)
    if changes.isEmpty { Log.warning("\(app) is not wrapped") }
  }
}

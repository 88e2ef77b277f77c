import DuskCommandLine
import DuskCore
import DuskSetup
import Posix

extension Command {
  static let unwrap = Command(
    name: "unwrap", summary: "Undo wrap", operands: [Operand(name: "ID", candidates: .wrappedApps)],
    examples: ["duskctl unwrap firefox-esr"]
  ) { arguments in
    try Wrapping(.current).unwrap(parsed { try AppID(arguments.operands[0]) }).show()
  }
}

import DuskCommandLine
import DuskCore
import DuskSetup
import Posix

extension Command {
  private static let allWrapped = Option(name: "all", help: "Every wrapped app")

  static let unwrap = Command(
    name: "unwrap", summary: "Undo wrap",
    operands: [Operand(name: "ID", candidates: .wrappedApps, count: .optional)],
    options: [allWrapped], examples: ["duskctl unwrap firefox-esr", "duskctl unwrap --all"]
  ) { arguments in
    guard arguments.has(allWrapped) == arguments.operands.isEmpty else {
      throw UsageError("unwrap needs either ID or --all")
    }
    try Wrapping(.current).unwrap(arguments.operands.first.map(Arguments.app(typed:)))
      .show()
  }
}

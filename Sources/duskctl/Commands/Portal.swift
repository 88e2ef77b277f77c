import DuskCommandLine
import DuskSetup
import Posix
import Text

extension Command {
  private static let restart = Option(
    name: "restart", help: "Restart the portal now, which ends any screen sharing")

  static let portal = Command(
    name: "portal", summary: "Make duskd the portal's Settings backend, or undo that",
    details:
      "ACTION is enable, disable or status. Once enabled, the session's scheme reaches every app.",
    operands: [Operand(name: "ACTION", candidates: .words(["enable", "disable", "status"]))],
    options: [restart], examples: ["duskctl portal enable --restart", "duskctl portal status"]
  ) { arguments in
    let portal = PortalSwitch(.current)
    switch arguments.operands[0] {
    case "enable":
      try portal.enable(duskctl: Process.executable, restarting: arguments.has(restart)).show()
    case "disable":
      try portal.disable(restarting: arguments.has(restart)).show()
    case "status":
      Terminal.print(Columns.fields(portal.status))
    case "refresh":
      try portal.refresh()
    case let action:
      throw UsageError("\(action.quoted) is not an action; use enable, disable or status")
    }
  }
}

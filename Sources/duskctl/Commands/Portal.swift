import DuskApps
import DuskCommandLine
import DuskFront
import DuskSetup
import Posix
import Text

extension Command {
  private static let restart = Option(
    name: "restart", help: "Restart the portal now, which ends any screen sharing")

  static let portal = Command(
    name: "portal", summary: "Put duskd in front of the portal, or undo that; enable does this too",
    details: "ACTION is enable, disable or status; or exec, which becomes COMMAND, the portal, "
      + "behind the front.",
    operands: [
      Operand(name: "ACTION", candidates: .words(["enable", "disable", "status", "exec"])),
      Operand(name: "COMMAND", count: .optionalRest),
    ],
    options: [restart],
    examples: ["duskctl portal status", "duskctl portal exec -- /usr/libexec/xdg-desktop-portal"]
  ) { arguments in
    let front = Enabling(.front, restartingPortal: arguments.has(restart), in: .current)
    let command = Array(arguments.operands.dropFirst())
    switch (arguments.operands[0], command.first) {
    case ("enable", nil): try front.enable(duskctl: Process.executable).show()
    case ("disable", nil): try front.disable().show()
    case ("status", nil): Terminal.print(Columns.fields(PortalStatus.fields(.current)))
    case ("refresh", nil): try BackendSetup(.current).refreshFolder()
    case ("exec", nil): throw UsageError("portal exec needs -- COMMAND")
    case ("exec", _): try becomePortal(command)
    case (_, let word?): throw UsageError("unexpected \(word.quoted)")
    case (let action, nil):
      throw UsageError("\(action.quoted) is not an action; use enable, disable, status or exec")
    }
  }

  private static func becomePortal(_ command: [String]) throws {
    do {
      let address = try FrontLaunch.start(
        duskd: Process.executable.parentPath + "/duskd",
        environment: Environment.current.withoutRelay)
      Environment.export("DBUS_SESSION_BUS_ADDRESS", address)
    } catch {
      Log.warning("the portal starts without duskd's front, since \(error)")
    }
    try become(command)
  }
}

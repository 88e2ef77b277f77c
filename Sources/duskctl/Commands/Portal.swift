import DBus
import DuskApps
import DuskBus
import DuskSetup
import Linux

extension Command {
  static let restart = Option(
    name: "restart", help: "Restart the portal now, which ends any screen share, and its dialogs")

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
    func setup() -> Setup {
      Setup(in: .current, restart: arguments.has(restart) ? .always : .never)
    }
    let command = Array(arguments.operands.dropFirst())
    switch (arguments.operands[0], command.first) {
    case ("enable", nil): try setup().enable(.front).show()
    case ("disable", nil): try setup().disable(.front).show()
    case ("status", nil): Terminal.print(Columns.fields(PortalStatus.fields(.current)))
    case ("exec", nil): throw UsageError("portal exec needs -- COMMAND")
    case ("exec", _):
      startFront()
      try become(command)
    case (_, let word?): throw UsageError("unexpected \(word.quoted)")
    case (let action, nil):
      throw UsageError("\(action.quoted) is not an action; use enable, disable, status or exec")
    }
  }

  /// What the files of `enable` run. The operands after the first are the portal's command as it was
  /// then, which an upgrade may have changed.
  static let startPortal = Command(
    name: FrontTexts.command, summary: nil,
    operands: [Operand(name: "STARTER"), Operand(name: "COMMAND", count: .rest)]
  ) { arguments in
    let environment = Environment.current
    let unit =
      arguments.operands[0] == "unit"
      ? (try? Connection.sessionBus()).flatMap(PortalUnit.init) : nil
    let recorded = Array(arguments.operands.dropFirst())
    let present =
      unit?.ownCommand(in: environment) ?? PortalInstallation.serviceCommand(environment)
    startFront()
    throw Process.become(present ?? recorded)
  }

  private static func startFront() {
    RunName.drop()
    do {
      let address = try FrontLaunch.start(
        duskd: Process.executable.parentPath + "/duskd", environment: .current)
      Environment.export("DBUS_SESSION_BUS_ADDRESS", address)
    } catch {
      Log.warning("the portal starts without duskd's front, since \(error)")
    }
  }
}

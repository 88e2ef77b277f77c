import DBus
import DuskBus
import DuskCommandLine
import DuskCore
import DuskFiles
import Posix

extension Command {
  private static let restart = Option(
    name: "restart", help: "Restart the portal now, which ends any screen sharing")
  private static let portalUnit = "xdg-desktop-portal.service"

  static let portal = Command(
    name: "portal", summary: "Make duskd the portal's Settings backend, or undo that",
    details:
      "ACTION is enable, disable or status. Once enabled, the session's scheme reaches every app.",
    operands: [Operand(name: "ACTION", candidates: .words(["enable", "disable", "status"]))],
    options: [restart], examples: ["duskctl portal enable --restart", "duskctl portal status"]
  ) { arguments in
    let setup = PortalSetup(.current)
    let report = { (changes: [FileChange]) in Terminal.print(changes.map(\.description)) }
    switch arguments.operands[0] {
    case "enable":
      do {
        try setup.enable(
          for: PortalInstallation(.current), duskctl: Process.executable, report: report)
      } catch let edit as ManualEdit {
        Log.error(edit.reason + ":")
        Terminal.print(edit.lines)
        throw Exit(status: 1)
      }
      warnOfWhatIsMissing()
      try apply(restarting: arguments.has(restart))
    case "disable":
      try setup.disable(report: report)
      try apply(restarting: arguments.has(restart))
    case "status":
      printStatus(setup)
    // The portal's unit runs this at each start.
    case "refresh":
      let portal = try PortalInstallation(.current)
      _ = try PortalFolder(ofPortalIn: .current).generate(
        from: PortalBackends(.current, portal), version: portal.version)
    case let action:
      throw UsageError("\(action.quoted) is not an action; use enable, disable or status")
    }
  }

  private static func warnOfWhatIsMissing() {
    if Folders.current.activationFile(for: PortalBackends.ownBusName) == nil {
      Log.warning(
        "duskd is not installed, so the portal cannot start it and has no settings while it is not "
          + "running. Run 'make install-user'")
    }
    if Environment.current["XDG_CURRENT_DESKTOP"] == nil {
      Log.warning(
        "XDG_CURRENT_DESKTOP is not set; if your desktop sets it, disable and enable from there")
    }
  }

  private static func apply(restarting: Bool) throws {
    let bus = try? Connection.session()
    guard let bus, (try? bus.wait(.systemd, "Reload", autoStart: false)) != nil else {
      return Log.warning(
        "there is no systemd user manager, so restart the portal yourself. Before 1.20.1 it needs "
          + "XDG_DESKTOP_PORTAL_DIR=\(PortalFolder(.current).path) while duskd is enabled")
    }
    guard restarting else {
      return Log.warning(
        "this takes effect at the next login, or with: systemctl --user restart \(portalUnit)")
    }
    let result = try Process.output(
      of: ["systemctl", "--user", "try-restart", portalUnit], environment: .current,
      limit: .seconds(60))
    guard result?.status == .exited(0) else {
      throw InputError("the portal did not restart: \(result?.text.trimmed ?? "it timed out")")
    }
    Log.warning("restarted the portal, if it was running")
  }

  private static func printStatus(_ setup: PortalSetup) {
    let bus = try? Connection.session()
    var use = bus?.isBackendInUse.map { $0 ? "yes" : "no" } ?? "unknown, as duskd is not running"
    if bus?.hasOwner(Endpoint.portal.name.description) == false {
      use = "not now, as the portal is not running; an app will start it"
    }
    let backends = PortalBackends.desktopBusNames(.current)
    Terminal.print(
      Terminal.fields(
        [
          (
            "Portal version",
            (try? PortalInstallation(.current))?.version.description ?? "not found"
          ),
          ("Set up", setup.files.isEmpty ? "disabled" : "enabled"),
          ("In use", use),
          ("Desktop backends", backends.isEmpty ? "none" : backends.joined(separator: ", ")),
        ] + setup.files.map { ("File", $0) }))
  }
}

extension Connection {
  /// Whether the running portal takes its scheme from duskd; nil if duskd does not say.
  var isBackendInUse: Bool? {
    (try? wait(.backendStatus, "IsInUse", timeout: .seconds(2), autoStart: false)).map {
      $0 == [.bool(true)]
    }
  }
}

import DBus
import DuskBus
import DuskPortal
import Posix
import Text
import XDG

/// Turns the portal's set-up on and off, and tells the running session.
package struct PortalSwitch {
  private static let portalUnit = "xdg-desktop-portal.service"

  private let environment: Environment
  private let folders: Folders

  package init(_ environment: Environment) {
    self.environment = environment
    folders = Folders(environment)
  }

  package func enable(duskctl: String, restarting: Bool) -> SetupReport {
    var report = SetupReport()
    report.attempt { report in
      try PortalSetup(environment).enable(for: PortalInstallation(environment), duskctl: duskctl) {
        report.changes += $0
      }
      report.notices += whatIsMissing
      report.notices.append(try apply(restarting: restarting))
    }
    return report
  }

  package func disable(restarting: Bool) -> SetupReport {
    var report = SetupReport()
    report.attempt { report in
      try PortalSetup(environment).disable { report.changes += $0 }
      report.notices.append(try apply(restarting: restarting))
    }
    return report
  }

  /// The portal's unit runs this at each start.
  package func refresh() throws {
    let portal = try PortalInstallation(environment)
    _ = try PortalFolder(ofPortalIn: environment).generate(
      from: BackendChoice(environment, portal), version: portal.version)
  }

  package var status: [(label: String, value: String)] {
    let bus = try? Connection.sessionBus(in: environment, loop: EventLoop())
    var use = bus?.isBackendInUse.map { $0 ? "yes" : "no" } ?? "unknown, as duskd is not running"
    if bus?.hasOwner(Endpoint.portal.name.description) == false {
      use = "not now, as the portal is not running; an app will start it"
    }
    let version = (try? PortalInstallation(environment))?.version.description
    let files = PortalSetup(environment).files
    let backends = BackendChoice.desktopBusNames(environment)
    return [
      ("Portal version", version ?? "not found"),
      ("Set up", files.isEmpty ? "disabled" : "enabled"), ("In use", use),
      ("Desktop backends", backends.isEmpty ? "none" : backends.joined(separator: ", ")),
    ] + files.map { ("File", $0) }
  }

  private var whatIsMissing: [String] {
    var notices: [String] = []
    if folders.activationFile(for: BackendChoice.ownBusName) == nil {
      notices.append(
        "duskd is not installed, so the portal cannot start it and has no settings while it is not "
          + "running. Run 'make install-user'")
    }
    if environment["XDG_CURRENT_DESKTOP"] == nil {
      notices.append(
        "XDG_CURRENT_DESKTOP is not set; if your desktop sets it, disable and enable from there")
    }
    return notices
  }

  /// Returns what became of the running portal.
  private func apply(restarting: Bool) throws -> String {
    let bus = try? Connection.sessionBus(in: environment, loop: EventLoop())
    guard let bus, (try? bus.wait(.systemd, "Reload", autoStart: false)) != nil else {
      return
        "there is no systemd user manager, so restart the portal yourself. Before 1.20.1 it needs "
        + "XDG_DESKTOP_PORTAL_DIR=\(PortalFolder(folders).path) while duskd is enabled"
    }
    guard restarting else {
      return
        "this takes effect at the next login, or with: systemctl --user restart \(Self.portalUnit)"
    }
    let result = try Process.output(
      of: ["systemctl", "--user", "try-restart", Self.portalUnit], environment: environment,
      limit: .seconds(60))
    guard result?.status == .exited(0) else {
      throw InputError("the portal did not restart: \(result?.text.trimmed ?? "it timed out")")
    }
    return "restarted the portal, if it was running"
  }
}

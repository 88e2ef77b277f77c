import DBus
import DuskBus
import DuskCore
import Linux

/// The doctor's questions on the bus. Each has a deadline, and none starts a service.
struct BusExamination {
  static let patience = Duration.seconds(2)

  let findings: Findings
  let bus: Connection
  let environment: Environment

  init?(_ findings: Findings, _ environment: Environment) {
    self.findings = findings
    self.environment = environment
    do {
      bus = try Connection.sessionBus(in: environment, loop: EventLoop())
      try bus.wait(.bus, "GetId", timeout: Self.patience)
    } catch {
      findings.fault("No session bus: \(error)", remedy: "Run this in your desktop session")
      return nil
    }
  }

  func state(of app: AppID?) -> State? {
    State(bus.askIfRunning(.state(of: app), timeout: Self.patience)?.first)
  }

  func examineDaemon(isEnabled: Bool) {
    let start = "systemctl --user enable --now duskd, or run duskd"
    if let state = state(of: nil) {
      findings.fine("duskd says \(state.scheme.rawValue) (source: \(state.source.rawValue))")
      if bus.hasDaemonOfOtherRelease {
        findings.fault(
          "The running duskd is of another release",
          remedy: "systemctl --user restart duskd, and log in again")
      }
    } else if isRunning(Endpoint.appearance.name) {
      findings.fault("duskd does not answer", remedy: "systemctl --user restart duskd")
    } else if isActivatable(Endpoint.appearance.name) {
      findings.note("duskd is not running; the next call starts it", remedy: start)
    } else {
      findings.fault(
        "duskd is not running, and is not installed", remedy: "Install it, or run duskd")
    }

    guard isRunning(Endpoint.systemd.name) else {
      return findings.note(
        "There is no systemd user manager", remedy: "Start duskd with your desktop")
    }
    guard let enablement = bus.state(ofUnitFile: "duskd.service") else {
      return findings.note("duskd.service is not installed", remedy: "Install duskd again")
    }
    let activity =
      bus.property("ActiveState", of: .unit("duskd.service"))?.string ?? "unknown"
    let text = "duskd.service is \(enablement) and \(activity)"
    if activity == "failed" {
      findings.fault(text, remedy: "Read why: journalctl --user -u duskd")
    } else if enablement.hasPrefix("masked") {
      findings.fault(text, remedy: "systemctl --user unmask duskd")
    } else if enablement == "disabled" {
      // After `enable`, that step names it.
      guard !isEnabled else { return }
      findings.note(
        text, remedy: "For the schedule and hooks at login: systemctl --user enable duskd")
    } else {
      findings.fine(text)
    }
  }

  func examineTray() {
    let enablement = bus.state(ofUnitFile: Endpoint.trayUnit)
    guard enablement == "enabled" else { return }
    let isRunning = ProcessFiles.ownProcesses.contains {
      ProcessFiles($0).arguments.map(\.baseName) == ["duskctl", "tray"]
    }
    if isRunning { return findings.fine("The tray is running") }
    findings.fault(
      "The tray is enabled, but is not running",
      remedy: "systemctl --user start duskd-tray, or have your desktop run: duskctl tray")
  }

  func ask(_ target: Endpoint, _ member: MemberName, _ arguments: [Value] = [])
    throws(BusError) -> [Value]
  {
    try bus.wait(target, member, arguments, timeout: Self.patience, autoStart: false)
  }

  func isRunning(_ name: BusName) -> Bool {
    bus.hasOwner(name.description, timeout: Self.patience) == true
  }

  func isActivatable(_ name: BusName) -> Bool {
    (try? ask(.bus, "ListActivatableNames"))?.first?.elements.contains(.string(name.description))
      == true
  }
}

import DBus
import DuskBus
import DuskCore
import Linux

/// How the switches that nobody asks for stand, in words for `status` and the doctor.
package struct AutomaticSwitching {
  package let status: DaemonStatus
  /// Why switches cannot wait for a pause, if they should.
  private var waitingFault: String?

  package init(on bus: Connection, environment: Environment) {
    status = bus.daemonStatus ?? DaemonStatus()
    guard status.waitsForPause else { return }
    do { _ = try DesktopJobs.checkPauses.run(0, in: environment) } catch {
      waitingFault = "\(error)"
    }
  }

  /// Without the clock's part.
  package var present: Automatic {
    let scheme: Scheme? = [.on: .dark, .off: .light][status.nightLight]
    return Automatic(
      scheduled: scheme.map { Scheduled($0, until: nil) }, isOnBattery: status.battery == .on)
  }

  package var battery: String? {
    switch status.battery {
    case .unused: nil
    case .unknown: "unknown, since UPower is not running"
    case .on: "dark, since it is in use"
    case .off: "not in use"
    }
  }

  package var scheduleWithoutTimes: String? {
    switch status.nightLight {
    case .unused:
      status.lacksPlace
        ? "idle, since the time zone names no place; set latitude and longitude" : nil
    case .unknown: "idle, since this desktop has no night light"
    case .on: "dark, while the night light is on"
    case .off: "light, while the night light is off"
    }
  }

  package var waiting: String? {
    guard status.waitsForPause else { return nil }
    if let waitingFault { return "do not wait for a pause, since \(waitingFault)" }
    return status.isAwaitingPause ? "one is waiting for a pause" : "wait for a pause"
  }

  func examine(_ findings: Findings) {
    if status.nightLight == .unknown {
      findings.fault(
        "This desktop has no night light, so the schedule is idle",
        remedy: "Set mode = sun under [schedule]")
    }
    if status.battery == .unknown {
      findings.fault(
        "UPower is not running, so duskd cannot tell when the battery is in use",
        remedy: "Install upower")
    }
    if let waitingFault {
      findings.fault(
        "Switches do not wait for a pause, since \(waitingFault)",
        remedy: "Take wait-for-idle out of duskd.conf")
    }
  }
}

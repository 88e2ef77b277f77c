import DuskApps
import DuskBus
import DuskCore
import Linux

// What the doctor can tell of one app.
extension BusExamination {
  func examine(_ app: AppID) {
    guard let state = state(of: app) else {
      return findings.fault(
        "duskd is not running, so \(app) has no override", remedy: "duskctl doctor")
    }
    findings.fine("\(app) should be \(state.scheme.rawValue) (source: \(state.source.rawValue))")
    let caveats = ChangeCaveats(on: bus, environment: environment)
    let installed = InstalledApps(environment.folders)
    let found = bus.description(of: app)
    let running = found?.reach == .stopped ? nil : found
    if let running {
      findings.fine(
        "It is running: process \(running.process) is \(running.id), by \(running.clue)")
    } else if caveats.isInstalled(app, among: installed) {
      findings.note("It is not running", remedy: found?.verdict.advice ?? "Start it, and ask again")
    } else {
      return findings.fault(
        "No app with that id is installed or running",
        remedy: installed.nearestID(to: app.description).map { "Use \($0)" }
          ?? "See: duskctl apps --all")
    }

    if bus.frontState() == .silent {
      findings.fault("The portal does not answer, so no app can ask it", remedy: "duskctl doctor")
    } else if caveats.isPortalReached {
      if let running { examine(running, state) }
    } else if running?.hearsOfScheme != true {
      findings.fault(
        "It cannot be reached, since duskd is not in front of the portal", remedy: "duskctl enable")
    }
  }

  private func examine(_ running: RunningApp, _ state: State) {
    if running.hasAsked {
      findings.fine(
        running.hasAdapter ? "It has loaded duskd's adapter" : "It has asked the portal")
    }
    if !running.verdict.advice.isEmpty {
      let report =
        [.live, .unknown, .partial].contains(running.reach) ? findings.note : findings.fault
      return report("Its reach is \(running.reach.rawValue)", running.verdict.advice)
    }
    let told = SystemScheme(portalValue: running.told ?? state.portalValue)
    guard told.portalValue == state.portalValue else {
      return findings.fault(
        "It was told \(told.rawValue)", remedy: "systemctl --user restart duskd")
    }
    findings.note(
      "It was told \(told.rawValue). If it does not look so, it has a theme setting of its own",
      remedy: "Set that to follow the system")
  }
}

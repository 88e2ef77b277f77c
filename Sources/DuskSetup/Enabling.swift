import DuskApps
import DuskBus
import DuskConfig
import DuskDesktop
import Posix
import Text
import XDG

/// `enable` and `disable`: changes the files, and brings the running session into line.
package struct Enabling {
  package enum Scope { case everything, front }

  private let scope: Scope
  private let restartsPortal: Bool
  private let environment: Environment
  private let folders: Folders

  package init(_ scope: Scope, restartingPortal: Bool, in environment: Environment) {
    self.scope = scope
    restartsPortal = restartingPortal
    self.environment = environment
    folders = Folders(environment)
  }

  package func enable(duskctl: String) -> SetupReport {
    SetupReport(changing: folders) { files, report in
      let session = RunningSession(environment)
      if scope == .everything { report.changes += try session?.setDaemonEnabled(true) ?? [] }
      let forSystemd = session?.hasPortalUnit ?? Files.exists("/run/systemd/system")
      try FrontSetup(environment).write(files, duskctl: duskctl, forSystemd: forSystemd)
      report.attempt { try BackendSetup(environment).undo(files) }
      let adapters = Adapters(beside: duskctl)
      if scope == .everything {
        report.attempt { try AdapterSetup(folders).write(adapters, with: files) }
        report.attempt { try files.create(folders.enabledMarker, "# This turns on sync = auto.\n") }
      }
      guard let session else {
        return report.notices.append("there is no session bus, so this waits for the next login")
      }
      try session.rereadFiles()
      report.notices.append(try startFront(in: session))
      if scope == .everything {
        report.notices += advice(on: adapters, in: session) + advice(for: session)
      }
    }
  }

  package func disable() -> SetupReport {
    SetupReport(changing: folders) { files, report in
      let session = RunningSession(environment)
      let wasSetUp = PortalStatus.isSetUp(environment)
      report.attempt { try FrontSetup(environment).undo(files) }
      report.attempt { try BackendSetup(environment).undo(files) }
      if scope == .everything {
        report.attempt { try AdapterSetup(folders).undo(files) }
        report.attempt { try files.withdraw(folders.enabledMarker) }
      }
      guard let session else { return }
      session.awaitStartingFront()
      let isSyncForced =
        scope == .everything && ConfigurationReport(folders).configuration.syncsDesktop == true
      let wasSyncing = isSyncForced || files.changes.contains(.removed(folders.enabledMarker))
      report.attempt {
        try session.switchFrontOff(withSync: scope == .everything, startingDaemon: wasSyncing)
      }
      if isSyncForced {
        report.notices.append(
          "duskd.conf says sync = true, which holds again from the daemon's next start")
      }
      if scope == .everything { report.changes += try session.setDaemonEnabled(false) }
      try session.rereadFiles()
      guard wasSetUp || session.isFrontInUse != nil else { return }
      if restartsPortal { try session.restartPortal(orStartIt: false) }
      guard session.isPortalRunning else { return }
      report.notices.append(
        restartsPortal ? "restarted the portal" : "duskd leaves the portal at the next login")
    }
  }

  /// Returns what became of the running portal.
  private func startFront(in session: RunningSession) throws -> String {
    let waiting = "this takes effect at the next login, or with: duskctl enable"
    let needsRestart = session.isFrontInUse == nil
    // `portal enable` alone has never needed the daemon.
    if needsRestart, !restartsPortal, scope == .front { return waiting }
    try session.startPresentDaemon(withSync: scope == .everything)
    if needsRestart {
      guard restartsPortal else { return waiting }
      let wasRunning = session.isPortalRunning
      try session.restartPortal(orStartIt: session.canStartPortal)
      guard session.isPortalRunning else { return "this takes effect when a desktop starts" }
      // One that was already on its way has started from the old files.
      if !wasRunning, session.isFrontInUse == nil { try session.restartPortal(orStartIt: true) }
    }
    guard session.awaitFront() else {
      throw InputError(
        "the portal runs, but not behind duskd. Another file may replace its command: see "
          + "'systemctl --user cat xdg-desktop-portal', and the portal's log")
    }
    return (needsRestart ? "restarted the portal; " : "") + "apps now obey their overrides"
  }

  private func advice(on adapters: Adapters, in session: RunningSession) -> [String] {
    let missing = Adapters.toolkits.filter {
      adapters.variables(for: $0.toolkit).isEmpty
    }
    var notices = missing.map {
      "this duskd was built without its adapter for \($1), so such apps will not change"
    }
    if !adapters.variables.allSatisfy({ $0.isSet(in: environment) }) {
      notices.append(
        session.startsUnits
          ? "Qt and GTK 3 apps obey from your next login"
          : "for Qt and GTK 3 apps, put this in your profile and log in again: eval \"$(duskctl env)\""
      )
    }
    return notices
  }

  private func advice(for session: RunningSession) -> [String] {
    var notices: [String] = []
    if session.canStartPortal, !session.startsUnits {
      notices.append(
        "this desktop starts no services. So that duskd runs from the login on, have the desktop "
          + "run: duskctl status")
    }
    if !Wrappers(folders).all.isEmpty {
      notices.append("apps no longer need wrapping; undo it with: duskctl unwrap --all")
    }
    return notices
  }
}

import DBus
import DuskBus
import DuskConfig
import DuskDesktop
import DuskLaunch
import Posix
import Text
import XDG

/// `enable` and `disable`: changes the files, and brings the running session into line.
package struct Enabling {
  package enum Scope { case everything, front }

  /// Whether the running portal is restarted, which ends any screen sharing.
  package enum Restart { case never, unlessSharingScreen, always }

  private let scope: Scope
  private let restart: Restart
  private let environment: Environment

  package init(_ scope: Scope, restart: Restart, in environment: Environment) {
    self.scope = scope
    self.restart = restart
    self.environment = environment
  }

  package func enable(duskctl: String) -> SetupReport {
    SetupReport(changing: Folders(environment)) { files, report in
      let session = RunningSession(environment)
      let places = SessionFolders(environment, bus: session?.bus)
      let forSystemd = session.map { $0.portal.unit != nil } ?? Files.exists("/run/systemd/system")
      let hasFrontFiles = report.attempt {
        try FrontSetup(places.ofServices).write(files, duskctl: duskctl, forSystemd: forSystemd)
      }
      // Without a front, release 1.0's set-up is all that reaches the portal.
      for place in places.all where hasFrontFiles {
        report.attempt { try BackendSetup(place).undo(files) }
      }
      let adapters = Adapters(beside: duskctl)
      if scope == .everything {
        setDaemonEnabled(true, in: session, &report)
        report.attempt { try AdapterSetup(Folders(places.ofServices)).write(adapters, with: files) }
        report.attempt {
          try files.create(Folders(places.ofDaemon).enabledMarker, "# This turns on sync = auto.\n")
        }
      }
      guard let session else {
        return report.notices.append("there is no session bus, so this waits for the next login")
      }
      report.attempt(session.rereadFiles)
      // `portal enable` alone has never needed the daemon.
      let needsDaemon =
        scope == .everything || restart != .never || session.bus.frontState() != .absent
      let hasDaemon =
        !needsDaemon
        || report.attempt { try session.startPresentDaemon(withSync: scope == .everything) }
      if hasFrontFiles, hasDaemon {
        do { report.notices.append(try startFront(in: session)) } catch {
          report.failures.append(error)
        }
      }
      if scope == .everything {
        report.notices += advice(on: adapters, in: session) + advice(for: session)
      }
    }
  }

  package func disable() -> SetupReport {
    SetupReport(changing: Folders(environment)) { files, report in
      let session = RunningSession(environment)
      let places = SessionFolders(environment, bus: session?.bus)
      let wasSetUp = places.all.contains(where: PortalStatus.isSetUp)
      let daemonFolders = Folders(places.ofDaemon)
      for place in places.all {
        report.attempt { try FrontSetup(place).undo(files) }
        report.attempt { try BackendSetup(place).undo(files) }
        guard scope == .everything else { continue }
        report.attempt { try AdapterSetup(Folders(place)).undo(files) }
        report.attempt { try files.withdraw(Folders(place).enabledMarker) }
      }
      OpenedApps(daemonFolders).stopSparing()
      session?.portal.awaitStartingFront()
      session?.switchFrontOff(withSync: scope == .everything)
      if scope == .everything {
        // Whatever the daemon has not put back, as where there is none.
        report.failures += Ledgers(places.ofDaemon).restoreAll(runningOn: session?.desktop)
          .map { InputError($0) }
      }
      guard let session else { return }
      let isSyncForced =
        scope == .everything
        && ConfigurationReport(daemonFolders).configuration.syncsDesktop == true
      if isSyncForced {
        report.notices.append(
          "duskd.conf says sync = true, which holds again from the daemon's next start")
      }
      if scope == .everything { setDaemonEnabled(false, in: session, &report) }
      try session.rereadFiles()
      guard wasSetUp || session.bus.frontState() != .absent else { return }
      let restarts =
        restart != .never && !isHeldByScreenShare(session)
        && session.portal.obstacleToRestart == nil
      if restarts { try session.portal.restart(orStartIt: false) }
      guard session.portal.isRunning else { return }
      report.notices.append(
        restarts ? "restarted the portal" : "duskd leaves the portal at the next login")
    }
  }

  private func setDaemonEnabled(
    _ isEnabled: Bool, in session: RunningSession?, _ report: inout SetupReport
  ) {
    var changes: [FileChange] = []
    report.attempt { changes = try session?.setDaemonEnabled(isEnabled) ?? [] }
    report.changes += changes
  }

  private func isHeldByScreenShare(_ session: RunningSession) -> Bool {
    restart == .unlessSharingScreen && session.bus.isSharingScreen(environment)
  }

  /// Returns what became of the running portal.
  private func startFront(in session: RunningSession) throws -> String {
    let portal = session.portal
    let needsRestart = [.absent, .silent].contains(session.bus.frontState())
    if needsRestart {
      if restart == .never { return "this takes effect at the next login, or with: duskctl enable" }
      if let obstacle = portal.obstacleToRestart {
        throw InputError(
          "the portal was left alone, since it would not come back: \(obstacle). To put duskd in "
            + "front of it, \(portal.remedyByHand)")
      }
      if isHeldByScreenShare(session) {
        return "a screen is being shared, so the portal was left alone. Apps obey from the next "
          + "login, or run this again afterwards; to end the share now: duskctl enable --restart"
      }
      let wasRunning = portal.isRunning
      try portal.restart(orStartIt: portal.canStart)
      guard portal.isRunning else { return "this takes effect when a desktop starts" }
      // One that was already on its way has started from the old files.
      if !wasRunning, session.bus.frontState() == .absent { try portal.restart(orStartIt: true) }
    }
    guard portal.awaitFront() else {
      throw InputError(
        "the portal runs, but not behind duskd. Another file may replace its command: see "
          + "'systemctl --user cat xdg-desktop-portal', and the portal's log")
    }
    return (needsRestart ? "restarted the portal; " : "") + "apps now obey their overrides"
  }

  private func advice(on adapters: Adapters, in session: RunningSession) -> [String] {
    let missing = Adapters.toolkits.filter { adapters.variables(for: $0.toolkit).isEmpty }
    var notices = missing.map {
      "this duskd was built without its adapter for \($1), so such apps will not change"
    }
    let unset = adapters.variables.filter { !$0.isSet(in: environment) }
    let replaced = unset.compactMap { ProfileLine(replacing: $0.name, in: Folders(environment)) }
    notices += replaced.map { "\($0.cause); \($0.remedy)" }
    if unset.count > replaced.count {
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
    if session.portal.hasDesktop, !session.startsUnits {
      notices.append(
        "this desktop starts no services. So that duskd runs from the login on, have the desktop "
          + "run: duskctl status")
    }
    if !Wrappers(Folders(environment)).all.isEmpty {
      notices.append("apps no longer need wrapping; undo it with: duskctl unwrap --all")
    }
    return notices
  }
}

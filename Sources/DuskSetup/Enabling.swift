import DBus
import DuskApps
import DuskBus
import DuskFiles
import DuskMigrations
import Linux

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
    SetupReport(changing: environment) { files, session, places, report in
      migrate(places, files, report)
      let forSystemd = session.map { $0.portal.unit != nil } ?? Files.exists("/run/systemd/system")
      let frontFiles: Void? = report.attempt {
        try FrontSetup(environment: places.ofServices).write(
          files, duskctl: duskctl, forSystemd: forSystemd)
      }
      let adapters = Adapters(beside: duskctl)
      if scope == .everything {
        report.attempt { report.changes += try session?.setDaemonEnabled(true) ?? [] }
        report.attempt {
          try AdapterSetup(environment: places.ofServices).write(adapters, with: files)
        }
        report.attempt {
          try files.create(places.ofDaemon.folders.enabledMarker, "# This turns on sync = auto.\n")
        }
        report.attempt { try TerminalSetup(environment: places.ofDaemon).turnOn(with: files) }
        let login = LoginSetup(environment: places.ofServices)
        report.attempt { try login.writeStarters(duskctl, forSystemd: forSystemd, with: files) }
        if session?.bus.isSessionStartedBySystemd != true {
          report.attempt { try login.writeProfile(adapters, with: files) }
          for path in login.scriptsOfX11 where environment["WAYLAND_DISPLAY"] == nil {
            report.attempt {
              try login.writeScriptOfX11(path, adapters, duskctl: duskctl, with: files)
            }
          }
        }
      }
      guard let session else {
        return report.notices.append(
          translated("there is no session bus, so this waits for the next login"))
      }
      report.attempt(session.rereadFiles)
      if scope == .everything { session.setWatchingForCompositors(true) }
      // `portal enable` alone has never needed the daemon.
      let needsDaemon =
        scope == .everything || restart != .never || session.bus.frontState() != .absent
      let hasDaemon =
        !needsDaemon
        || report.attempt { try session.switchFrontOn(withSync: scope == .everything) } != nil
      if frontFiles != nil, hasDaemon {
        report.attempt { report.notices.append(try startFront(in: session)) }
      }
      if scope == .everything {
        report.notices += advice(on: adapters) + advice(for: session)
        let notices = report.attempt {
          try DesktopJobs.addControls.run(duskctl, in: places.ofDaemon)
        }
        report.notices += notices?.flatMap { $0.parts("\n") } ?? []
      }
    }
  }

  package func disable() -> SetupReport {
    SetupReport(changing: environment) { files, session, places, report in
      // It could not be told to stop, and would go on driving the desktop.
      if session?.bus.hasDaemonOfOtherRelease == true { throw BusError.otherRelease }
      let wasSetUp = places.all.contains {
        !FrontSetup(environment: $0).paths.isEmpty || BackendFiles(Folders($0)).arePresent
      }
      migrate(places, files, report)
      // In reverse: the first file written in a folder records that we made it, so it goes last.
      for place in places.all where scope == .everything {
        LoginSetup(environment: place).undo(files, report)
      }
      for place in places.all {
        report.attempt { try FrontSetup(environment: place).undo(files) }
        guard scope == .everything else { continue }
        report.attempt { try AdapterSetup(environment: place).undo(files) }
        report.attempt { try files.withdraw(place.folders.enabledMarker) }
      }
      if scope == .everything {
        report.attempt { try TerminalSetup(environment: places.ofDaemon).turnOff(with: files) }
      }
      session?.portal.awaitStartingFront()
      session?.switchFrontOff(withSync: scope == .everything)
      if scope == .everything {
        // Whatever the daemon has not put back, as where there is none.
        report.attempt {
          // The desktops' settings are written through services, which need a bus.
          let needsBus = session == nil && environment.path(of: "dbus-run-session") != nil
          report.failures += try DesktopJobs.giveBack.run(
            session?.desktop, in: places.ofDaemon,
            under: needsBus ? ["dbus-run-session", "--"] : []
          ).map(InputError.init)
        }
        report.attempt(TerminalSetup(environment: places.ofDaemon).giveColorsBack)
      }
      guard let session else { return }
      if scope == .everything {
        if ConfigurationReport(places.ofDaemon.folders).configuration.syncsDesktop == true {
          report.notices.append(
            translated(
              "duskd.conf says sync = true, which holds again from the daemon's next start"))
        }
        report.attempt { report.changes += try session.setDaemonEnabled(false) }
        session.setWatchingForCompositors(false)
      }
      try session.rereadFiles()
      guard wasSetUp || session.bus.frontState() != .absent else { return }
      let restarts =
        restart != .never && !isHeldByScreenShare(session)
        && session.portal.obstacleToRestart == nil
      if restarts { try session.portal.restart(orStartIt: false) }
      guard session.portal.isRunning else { return }
      report.notices.append(
        restarts
          ? translated("restarted the portal")
          : translated("duskd leaves the portal at the next login"))
    }
  }

  private func migrate(_ places: SessionFolders, _ files: UserFiles, _ report: SetupReport) {
    for folders in places.all.map(Folders.init) {
      report.failures += Migrations.run(in: folders, with: files)
      report.attempt { try BackendFiles(folders).removePortalFolder(with: files) }
    }
  }

  private func isHeldByScreenShare(_ session: RunningSession) -> Bool {
    restart == .unlessSharingScreen && session.bus.isSharingScreen(environment)
  }

  /// Returns what became of the running portal.
  private func startFront(in session: RunningSession) throws -> String {
    let portal = session.portal
    let needsRestart = [.absent, .silent].contains(session.bus.frontState())
    if needsRestart {
      if restart == .never {
        return translated("this takes effect at the next login, or with: duskctl enable")
      }
      if let obstacle = portal.obstacleToRestart {
        throw InputError(
          "the portal was left alone, since it would not come back: \(obstacle). To put duskd in "
            + "front of it, \(portal.remedyByHand)")
      }
      if isHeldByScreenShare(session) {
        return translated(
          "a screen is being shared, so the portal was left alone. Apps obey from the next login, or run this again afterwards; to end the share now: duskctl enable --restart"
        )
      }
      let wasRunning = portal.isRunning
      try portal.restart(orStartIt: portal.canStart)
      guard portal.isRunning else { return translated("this takes effect when a desktop starts") }
      // One that was already on its way has started from the old files.
      if !wasRunning, session.bus.frontState() == .absent { try portal.restart(orStartIt: true) }
    }
    guard portal.awaitFront() else {
      throw InputError(
        "the portal runs, but not behind duskd. Another file may replace its command: see "
          + "'systemctl --user cat xdg-desktop-portal', and the portal's log")
    }
    return needsRestart
      ? translated("restarted the portal; apps now obey their overrides")
      : translated("apps now obey their overrides")
  }

  private func advice(on adapters: Adapters) -> [String] {
    let missing = Adapters.toolkits.filter { adapters.variables(for: $0.toolkit).isEmpty }
    var notices = missing.map {
      translated(
        "this duskd was built without its adapter for {toolkit}, so such apps will not change",
        ["toolkit": $1])
    }
    let unset = adapters.variables.filter { !$0.isSet(in: environment) }
    let replaced = unset.compactMap { ProfileLine(replacing: $0.name, in: environment.folders) }
    notices += replaced.map { "\($0.cause); \($0.remedy)" }
    if unset.count > replaced.count {
      notices.append(translated("Qt and plain GTK apps obey from your next login"))
    }
    return notices
  }

  private func advice(for session: RunningSession) -> [String] {
    guard environment["WAYLAND_DISPLAY"] != nil, !session.hasSystemd else { return [] }
    return [
      translated(
        "without systemd, duskd starts with the first app that asks. For the schedule from the login on, have the compositor run: duskctl status"
      )
    ]
  }
}

import DBus
import DuskApps
import DuskBus
import DuskFiles
import DuskMigrations
import Linux

/// One thing that `enable` does. Each function returns what there is to tell, and a failure of one
/// step stops no other.
protocol SetupStep {
  func apply(with files: UserFiles) -> [SetupFact]
  /// Looks at the effect, and changes nothing.
  func check() -> [SetupFact]
  /// Takes out whatever any release may have put there, and names what it has to leave.
  func undo(with files: UserFiles) -> [SetupFact]
}

/// The list of steps, which `enable`, `disable`, `portal enable`, the doctor and the window all walk.
package struct Setup {
  package enum Scope { case everything, front }

  /// Whether the running portal is restarted, which ends any screen share and any dialog of its own.
  package enum Restart { case never, unlessInUse, always }

  package struct Report {
    package var changes: [FileChange] = []
    package var facts: [SetupFact] = []
  }

  let environment: Environment
  /// Nil if there is no session bus.
  let session: RunningSession?
  let places: SessionFolders
  let duskctl: String
  let restart: Restart

  package init(
    in environment: Environment, restart: Restart = .never, duskctl: String = Process.duskctl
  ) {
    (self.environment, self.restart, self.duskctl) = (environment, restart, duskctl)
    session = RunningSession(environment)
    places = SessionFolders(environment, bus: session?.bus)
  }

  var adapters: Adapters { Adapters(beside: duskctl) }

  var isStartedBySystemd: Bool { session?.bus.isSessionStartedBySystemd == true }

  /// Whether systemd is what starts the portal, and so the session's services.
  var isForSystemd: Bool {
    session.map { $0.portal.unit != nil } ?? Files.exists("/run/systemd/system")
  }

  package var isEnabled: Bool { Enablement(places.ofDaemon.folders) == .enabled }

  /// The portal gets the variables as it restarts. And systemd makes folders for the unit's link,
  /// unless a file of ours, which records that, has made them first.
  private func steps(_ scope: Scope) -> [any SetupStep] {
    guard scope == .everything else { return [FrontStep(setup: self)] }
    return [
      EnablementStep(setup: self), EnvironmentStep(setup: self), ProfileStep(setup: self),
      X11ScriptStep(setup: self), StarterStep(setup: self), UnitStep(setup: self),
      FrontStep(setup: self), ControlsStep(setup: self),
    ]
  }

  package func enable(_ scope: Scope) -> Report {
    changing { files in
      let migrated = migrate(with: files)
      // The checks come last, since a step may change what an earlier one looks at.
      let applied = steps(scope).map { (step: $0, facts: $0.apply(with: files)) }
      return migrated + applied.flatMap { $1.allSatisfy(\.isDone) ? $1 + $0.check() : $1 }
        + (session == nil ? [.noSessionBus] : [])
        + (scope == .everything ? Darkman(setup: self).facts : [])
    }
  }

  package func disable(_ scope: Scope) -> Report {
    // It could not be told to stop, and would go on driving the desktop.
    guard session?.bus.hasDaemonOfOtherRelease != true else {
      return Report(facts: [.failed("\(BusError.otherRelease)")])
    }
    return changing { files in
      defer { files.removeEmptyFolders() }
      return migrate(with: files) + steps(scope).flatMap { $0.undo(with: files) }
    }
  }

  /// Of the steps that the user has asked for.
  package func check() -> [SetupFact] {
    guard !isEnabled else { return steps(.everything).flatMap { $0.check() }.withoutRepeats }
    let front = FrontStep(setup: self)
    return [.notEnabled] + (front.hasFiles ? front.check() : [])
  }

  /// Runs the migrations alone, and has systemd and the bus read what they have changed.
  package func migrate() -> Report {
    changing { files in
      let backends = places.all.map { BackendFiles($0.folders) }.filter(\.isDue)
      let facts = places.all.flatMap { Migrations.run(in: $0.folders, with: files) }.map(
        SetupFact.init)
      guard let session, !files.changes.isEmpty else { return facts }
      return facts
        + attempt {
          try session.rereadFiles()
          // A portal that has started with duskd for its backend has no settings at all.
          if backends.contains(where: { !$0.isDue }), session.portal.use == nil,
            session.portal.obstacleToRestart == nil
          {
            try session.portal.restart(orStartIt: false)
          }
        }
    }
  }

  private func migrate(with files: UserFiles) -> [SetupFact] {
    places.all.map(\.folders).flatMap { folders in
      Migrations.run(in: folders, with: files).map(SetupFact.init)
        + attempt { try BackendFiles(folders).removePortalFolder(with: files) }
    }
  }

  /// With the user's files locked.
  private func changing(_ work: (UserFiles) -> [SetupFact]) -> Report {
    do {
      let files = try UserFiles(environment.folders)
      let facts = work(files)
      return Report(changes: files.changes, facts: facts.withoutRepeats)
    } catch {
      return Report(facts: [SetupFact(error)])
    }
  }
}

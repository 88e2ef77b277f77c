import DuskMigrations
import Linux

extension SetupReport {
  /// Runs the migrations, and has systemd and the bus read what they have changed.
  package static func migrating(in environment: Environment) -> SetupReport {
    SetupReport(changing: environment) { files, session, places, report in
      let places = places.all.map(Folders.init)
      let backends = places.map(BackendFiles.init).filter(\.isDue)
      for folders in places { report.failures += Migrations.run(in: folders, with: files) }
      guard let session, !files.changes.isEmpty else { return }
      try session.rereadFiles()
      // A portal that has started with duskd for its backend has no settings at all.
      if backends.contains(where: { !$0.isDue }), session.portal.obstacleToRestart == nil,
        !session.bus.isSharingScreen(environment)
      {
        try session.portal.restart(orStartIt: false)
      }
    }
  }
}

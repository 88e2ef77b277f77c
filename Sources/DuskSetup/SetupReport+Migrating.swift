import DuskMigrations
import Linux

extension SetupReport {
  /// Runs the migrations, and has systemd and the bus read what they have changed.
  package static func migrating(in environment: Environment) -> SetupReport {
    SetupReport(changing: Folders(environment)) { files, report in
      let session = RunningSession(environment)
      for place in SessionFolders(environment, bus: session?.bus).all {
        report.failures += Migrations.run(in: Folders(place), with: files)
      }
      if !files.changes.isEmpty { try session?.rereadFiles() }
    }
  }
}

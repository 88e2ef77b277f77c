import DuskFiles
import Linux

/// What a change to the user's set-up did, for a command to show.
package final class SetupReport {
  package var changes: [FileChange] = []
  /// What the user should know, or has still to do.
  package var notices: [String] = []
  /// The steps that could not be taken. Those in `changes` stand.
  package var failures: [any Error] = []

  /// Runs `steps` with the user's files locked, and notes what they change and why they stop.
  init(
    changing environment: Environment,
    _ steps: (UserFiles, RunningSession?, SessionFolders, SetupReport) throws -> Void
  ) {
    guard let files = attempt({ try UserFiles(environment.folders) }) else { return }
    let session = RunningSession(environment)
    attempt { try steps(files, session, SessionFolders(environment, bus: session?.bus), self) }
    changes = files.changes + changes
  }

  /// For a step whose failure should not stop the others. Nil if it has failed.
  @discardableResult
  func attempt<Result>(_ step: () throws -> Result) -> Result? {
    do { return try step() } catch { failures.append(error) }
    return nil
  }
}

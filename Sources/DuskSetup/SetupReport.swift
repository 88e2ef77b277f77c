import DuskFiles
import Linux

/// What a change to the user's set-up did, for a command to show.
package struct SetupReport {
  package var changes: [FileChange] = []
  /// What the user should know, or has still to do.
  package var notices: [String] = []
  /// The steps that could not be taken. Those in `changes` stand.
  package var failures: [any Error] = []

  /// Runs `steps` with the user's files locked, and notes what they change and why they stop.
  init(changing folders: Folders, _ steps: (UserFiles, inout SetupReport) throws -> Void) {
    do {
      let files = try UserFiles(folders)
      defer { changes = files.changes + changes }
      try steps(files, &self)
    } catch {
      failures.append(error)
    }
  }

  /// For a step in which another program changes files.
  mutating func note(_ step: () throws -> [FileChange]) {
    do { changes += try step() } catch { failures.append(error) }
  }

  /// For a step whose failure should not stop the others. Returns whether it succeeded.
  @discardableResult
  mutating func attempt(_ step: () throws -> Void) -> Bool {
    do {
      try step()
      return true
    } catch {
      failures.append(error)
      return false
    }
  }
}

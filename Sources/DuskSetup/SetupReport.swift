/// What a change to the user's set-up did, for a command to show.
package struct SetupReport {
  package var changes: [FileChange] = []
  /// What the user should know, or has still to do.
  package var notices: [String] = []
  /// The steps that could not be taken. Those in `changes` stand.
  package var failures: [any Error] = []

  package init() {}

  /// Runs a step, and notes its failure. Returns whether it succeeded.
  @discardableResult
  mutating func attempt(_ step: (inout SetupReport) throws -> Void) -> Bool {
    do {
      try step(&self)
      return true
    } catch {
      failures.append(error)
      return false
    }
  }
}

/// An edit that the user has to make.
package struct ManualEdit: Error {
  package let reason: String
  package let lines: String
}

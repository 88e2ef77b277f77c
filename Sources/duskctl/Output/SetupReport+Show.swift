import DuskFiles
import DuskSetup
import Linux

extension SetupReport {
  /// Prints all of it, and ends duskctl with status 1 if a step failed.
  func show() throws(Exit) {
    Terminal.print(changes.map(\.description))
    notices.forEach(Log.warning)
    for failure in failures {
      if let edit = failure as? ManualEdit {
        Log.error(edit.reason + ":")
        Terminal.print(edit.lines)
      } else {
        Log.error("\(failure)")
      }
    }
    if !failures.isEmpty { throw Exit(status: 1) }
  }
}

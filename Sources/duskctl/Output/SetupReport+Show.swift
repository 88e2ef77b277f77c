import DuskFiles
import DuskSetup
import Linux

extension Setup.Report {
  /// Prints all of it, and ends duskctl with status 1 if a step has failed.
  func show() throws(Exit) {
    Terminal.print(changes.map(\.description))
    // What has to be done comes last, where it is seen.
    for fact in facts.sorted(by: { $0.weight < $1.weight }) where fact.weight != .fine {
      (fact.weight == .fault ? Log.error : Log.warning)(fact.sentence)
      Terminal.print(fact.linesToPaste)
    }
    if facts.contains(where: { $0.weight == .fault }) { throw Exit(status: 1) }
  }
}

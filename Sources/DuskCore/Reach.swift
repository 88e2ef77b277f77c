/// Whether a change of an app's scheme will show.
package enum Reach: String, CaseIterable, Comparable, Sendable {
  // From the best to the worst. An app is as reachable as the best of its processes.
  case live
  /// It was running before the front was, so it may be listening.
  case unknown
  /// It will obey after it restarts, or after the next login.
  case restart
  case unreachable
  case stopped

  package static func < (left: Reach, right: Reach) -> Bool {
    allCases.first { $0 == left || $0 == right } != right
  }
}

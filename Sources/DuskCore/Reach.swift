/// Whether a change of an app's scheme will show.
package enum Reach: String, CaseIterable, Comparable, Sendable {
  // An app has the first that any of its processes has: what is known of a window comes before
  // what a process in the background has or has not asked.
  /// The compositor makes the side that the app does not draw.
  case inverted
  /// A setting of the app's, a variable or a style sheet decides instead.
  case ownTheme = "own-theme"
  /// Its frame changes, but its main area has colours of its own.
  case partial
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

/// An app's reach, and what its user can do about that.
package struct Verdict: Equatable, Sendable {
  package var reach: Reach
  /// One sentence, or empty.
  package var advice: String

  package init(_ reach: Reach, _ advice: String = "") {
    self.reach = reach
    self.advice = advice
  }
}

/// Decides when what the clock, the night light and the battery say takes effect, and when that ends a
/// choice of the user's. It does no I/O.
package struct Moments: Sendable {
  package struct Verdict: Equatable, Sendable {
    package var awaitsPause = false
    package var endsHold = false
  }

  /// What is in effect.
  package private(set) var applied = Automatic()

  package init() {}

  /// `mayWait` is false where waiting is off, at a login, on waking, and once the pause has come.
  /// `fallback` is the scheme where nothing automatic has one.
  package mutating func advance(
    to wanted: Automatic, session: SessionOverride, fallback: Scheme, mayWait: Bool
  ) -> Verdict {
    // A source that comes or goes has not switched.
    let isComparable =
      (wanted.scheduled == nil) == (applied.scheduled == nil)
      && (wanted.isOnBattery == nil) == (applied.isOnBattery == nil)
    let hasSwitched = isComparable && wanted.scheme != applied.scheme
    // One that comes and agrees with the choice has switched while nobody listened.
    let hasCaughtUp =
      applied.scheduled == nil && wanted.scheduled.map { Mode($0.scheme) } == session.mode
    let endsHold =
      session.heldSince != nil
      && (hasSwitched || hasCaughtUp && wanted.scheduled?.nextTransition == nil)
    let shown = session.mode.scheme ?? applied.scheme ?? fallback
    let next = (endsHold ? nil : session.mode.scheme) ?? wanted.scheme ?? fallback
    if mayWait, hasSwitched, next != shown { return Verdict(awaitsPause: true) }
    applied = wanted
    return Verdict(endsHold: endsHold)
  }
}

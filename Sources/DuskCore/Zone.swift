import Linux

/// A time zone. A "clock" value is a local date and time, counted in seconds as if it were UTC.
package struct Zone {
  package static let day = 86_400
  package static var local: Zone { Zone(offset: WallClock.offset(at:)) }

  /// Seconds east of UTC at a moment.
  package let offset: (UnixTime) -> Int

  package init(offset: @escaping (UnixTime) -> Int) { self.offset = offset }

  package func clock(at time: UnixTime) -> Int { time + offset(time) }

  /// The first moment at which the clock shows `clock` or later: in a repeated hour the first
  /// time round, and in a skipped hour the moment of the skip.
  package func time(atClock clock: Int) -> UnixTime {
    let (before, after) = (clock - offset(clock - Self.day), clock - offset(clock + Self.day))
    let (early, late) = (min(before, after), max(before, after))
    if self.clock(at: early) >= clock { return early }
    return bisect(after: early, by: late) { self.clock(at: $0) >= clock }
  }
}

/// The first number at which a condition that holds at `end` comes true.
func bisect(after start: Int, by end: Int, where holds: (Int) -> Bool) -> Int {
  var (low, high) = (start, end)
  while high - low > 1 {
    let middle = low + (high - low) / 2
    if holds(middle) { high = middle } else { low = middle }
  }
  return high
}

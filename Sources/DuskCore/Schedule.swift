package struct Transition: Equatable, Sendable {
  package var time: UnixTime
  package let scheme: Scheme
}

/// When it is light and when dark. Every answer is worked out from the time alone, so a suspend or
/// a step of the clock needs no special care.
package struct Schedule {
  package enum Rule: Equatable, Sendable {
    /// Offsets are in seconds, of at most half a day.
    case sun(Place, sunriseOffset: Int, sunsetOffset: Int)
    /// Seconds after local midnight.
    case fixed(lightAt: Int, darkAt: Int)
  }

  private static let year = 370 * Zone.day

  package let rule: Rule
  private let zone: Zone

  package init(_ rule: Rule, in zone: Zone) {
    self.rule = rule
    self.zone = zone
  }

  package func transitions(in span: Range<UnixTime>) -> [Transition] {
    var kept: [Transition] = []
    for transition in candidates(
      in: span.lowerBound - 2 * Zone.day..<span.upperBound + 2 * Zone.day)
    {
      // Offsets, or a skipped hour, can leave a day or a night with no length.
      if let last = kept.last, transition.time <= last.time {
        kept.removeLast()
      } else {
        kept.append(transition)
      }
    }
    return kept.filter { span.contains($0.time) }
  }

  package func scheduled(at now: UnixTime) -> Scheduled {
    for reach in [2 * Zone.day, Self.year] {
      if let next = transitions(in: now + 1..<now + reach).first {
        return Scheduled(next.scheme.opposite, until: next.time)
      }
    }
    // The offsets swallow every day, or every night.
    guard case .sun(_, let sunrise, let sunset) = rule else { return Scheduled(.light, until: nil) }
    return Scheduled(sunset > sunrise ? .light : .dark, until: nil)
  }

  /// Whether a toggle's hold is over: the schedule has come round to the held scheme, even if it
  /// has moved on since. A new place that only shifts the times does not end it.
  package func ends(_ session: SessionOverride, at now: UnixTime) -> Bool {
    guard let since = session.heldSince else { return false }
    let start = max(since + 1, now - Self.year)
    return scheduled(at: now).scheme == session.mode.scheme
      || start <= now
        && transitions(in: start..<now + 1).contains { $0.scheme == session.mode.scheme }
  }

  /// Alternately light and dark.
  private func candidates(in span: Range<UnixTime>) -> [Transition] {
    switch rule {
    case .sun(let place, let sunrise, let sunset):
      return Sun(place: place).crossings(in: span).map {
        Transition(time: $0.time + ($0.scheme == .light ? sunrise : sunset), scheme: $0.scheme)
      }
    case .fixed(let lightAt, let darkAt):
      let daily = [(lightAt, Scheme.light), (darkAt, .dark)].sorted { $0.0 < $1.0 }
      return (span.lowerBound / Zone.day...span.upperBound / Zone.day).flatMap { day in
        daily.map { Transition(time: zone.time(atClock: day * Zone.day + $0), scheme: $1) }
      }
    }
  }
}

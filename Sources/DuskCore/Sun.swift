import Glibc

/// A point on Earth, in degrees north and east.
package struct Place: Equatable, Sendable {
  package let latitude: Double
  package let longitude: Double

  package init?(latitude: Double, longitude: Double) {
    guard abs(latitude) <= 90, abs(longitude) <= 180 else { return nil }
    self.latitude = latitude
    self.longitude = longitude
  }
}

/// The sun as seen from one place, by the low-precision formulas of the Astronomical Almanac.
struct Sun {
  /// The centre's elevation when the upper edge, refracted, touches the horizon.
  private static let horizon = -0.833
  private static let halfDay = 43_200

  let place: Place

  func isUp(at time: UnixTime) -> Bool {
    let (declination, hourAngle) = position(at: time)
    let latitude = radians(place.latitude)
    return sin(latitude) * sin(declination) + cos(latitude) * cos(declination) * cos(hourAngle)
      > sin(radians(Self.horizon))
  }

  /// The sunrises and sunsets of a span, and perhaps a few around it.
  ///
  /// Between solar noon and midnight the sun only rises or only sinks, so it crosses the horizon
  /// at most once. That needs no special case for polar day or a sunset after midnight, and the
  /// times do not depend on when they are asked for.
  func crossings(in span: Range<UnixTime>) -> [Transition] {
    let turns = (span.lowerBound / Self.halfDay - 3...span.upperBound / Self.halfDay + 3).map(turn)
    return zip(turns, turns.dropFirst()).compactMap { start, end in
      let rises = isUp(at: end)
      guard isUp(at: start) != rises else { return nil }
      return Transition(
        time: bisect(after: start, by: end) { isUp(at: $0) == rises },
        scheme: rises ? .light : .dark)
    }
  }

  /// The solar midnight or noon with that number, counted from 1970.
  private func turn(_ number: Int) -> UnixTime {
    let mean = number * Self.halfDay - Int(place.longitude * 240)
    let lead = remainder(position(at: mean).hourAngle, .pi)
    return mean - Int(lead / .pi * Double(Self.halfDay))
  }

  private func position(at time: UnixTime) -> (declination: Double, hourAngle: Double) {
    let days = Double(time - 946_728_000) / 86_400  // Since noon on 1 January 2000.
    let anomaly = radians(357.528 + 0.985_600_3 * days)
    let longitude = radians(
      280.460 + 0.985_647_4 * days + 1.915 * sin(anomaly) + 0.020 * sin(2 * anomaly))
    let obliquity = radians(23.439 - 0.000_000_4 * days)
    let ascension = atan2(cos(obliquity) * sin(longitude), cos(longitude))
    let siderealAngle = radians(280.460_618_37 + 360.985_647_366_29 * days + place.longitude)
    return (asin(sin(obliquity) * sin(longitude)), siderealAngle - ascension)
  }

  private func radians(_ degrees: Double) -> Double { degrees * .pi / 180 }
}

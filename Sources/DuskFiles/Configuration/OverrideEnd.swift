import DuskCore
import Linux

/// When a choice that ends by itself does so, as people type it.
package enum OverrideEnd {
  private static let units: [UInt8: Int] = [
    UInt8(ascii: "s"): 1, UInt8(ascii: "m"): 60, UInt8(ascii: "h"): 3600,
    UInt8(ascii: "d"): Zone.day,
  ]

  /// From the likes of 45s, 30m, 2h and 1h30m. A bare number could be any of them.
  package static func time(after duration: String, from now: UnixTime) throws(InputError)
    -> UnixTime
  {
    let mistake = InputError(
      "\(duration.quoted) is not a duration; use the likes of 45s, 30m, 2h or 1h30m")
    var rest = Array(duration.words.joined().asciiLowercased.utf8)[...]
    var seconds = 0
    while !rest.isEmpty {
      let digits = rest.prefix(while: \.isDigit)
      rest = rest.dropFirst(digits.count)
      guard let number = UInt32(String(bytes: digits)),
        let unit = rest.popFirst().flatMap({ units[$0] })
      else { throw mistake }
      seconds += Int(number) * unit
      guard validTimes.contains(now + seconds) else { throw mistake }
    }
    guard seconds > 0 else { throw mistake }
    return now + seconds
  }

  /// The next time that the local clock shows this.
  package static func time(atClock text: String, from now: UnixTime, in zone: Zone)
    throws(InputError) -> UnixTime
  {
    let clock = try TypedValue(text, home: "").timeOfDay()
    let times = (-1...2).map { zone.time(atClock: (now / Zone.day + $0) * Zone.day + clock) }
    return times.first { $0 > now } ?? now
  }
}

extension State {
  /// What the session will show once its override has ended by itself. `automatic` is what the night
  /// light and the battery say now, which cannot be foreseen.
  package func schemeAfterOverride(in environment: Environment, automatic: Automatic) -> Scheme? {
    guard let overrideUntil else { return nil }
    let configuration = ConfigurationReport(environment.folders).configuration
    var layers = Layers()
    layers.system = system
    layers.fallback = configuration.noPreference
    layers.automatic = automatic
    if let schedule = try? configuration.schedule(in: environment) {
      layers.automatic.scheduled = schedule.scheduled(at: overrideUntil)
    }
    return layers.state(of: nil).scheme
  }
}

import DuskCore
import Linux

/// What duskd.conf says. docs/configuration.md describes it.
package struct Configuration: Equatable, Sendable {
  package enum ScheduleMode: String, CaseIterable, Sendable {
    case off, sun, fixed
    case nightLight = "night-light"
  }
  package enum Location: String, CaseIterable, Sendable { case timezone, geoclue }

  package var noPreference = Scheme.light
  package var scheduleMode = ScheduleMode.off
  package var latitude: Double?
  package var longitude: Double?
  package var location = Location.timezone
  /// Minutes.
  package var sunriseOffset = 0
  package var sunsetOffset = 0
  /// Seconds after local midnight.
  package var lightAt = 7 * 3600
  package var darkAt = 19 * 3600
  /// Seconds without input that an automatic switch waits for.
  package var waitForIdle = 0.0
  package var isDarkOnBattery = false
  /// Seconds.
  package var hookTimeout = 30.0
  package var runsDarkmanScripts = false
  /// Nil stands for `auto`.
  package var syncsDesktop: Bool?
  /// The names of themes, and the wallpaper's path.
  package var looks: [Scheme: [Role: String]] = [:]
  package var terminals = TerminalSettings()
  package var keys = WantedKeys()
  package var links: [AdaptiveLink] = []

  package init() {}

  package var place: Place? {
    guard let latitude, let longitude else { return nil }
    return Place(latitude: latitude, longitude: longitude)
  }

  package var usesGeoClue: Bool { scheduleMode == .sun && place == nil && location == .geoclue }

  /// Nil unless it goes by the clock. Until GeoClue has answered, the zone stands in.
  package func schedule(in environment: Environment, located: Place? = nil) throws(InputError)
    -> Schedule?
  {
    switch scheduleMode {
    case .off, .nightLight:
      return nil
    case .fixed:
      return Schedule(.fixed(lightAt: lightAt, darkAt: darkAt), in: .local)
    case .sun:
      let located =
        usesGeoClue ? located ?? Place(cached: Files.text(environment.folders.placeCache)) : nil
      guard let place = place ?? located ?? LocalZone(environment).place else {
        throw InputError(
          "the time zone names no place, so there is no sun schedule; set latitude and longitude")
      }
      return Schedule(
        .sun(place, sunriseOffset: sunriseOffset * 60, sunsetOffset: sunsetOffset * 60), in: .local)
    }
  }
}

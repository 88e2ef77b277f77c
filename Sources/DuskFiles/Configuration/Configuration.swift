import DuskCore
import Posix

/// What duskd.conf says. docs/configuration.md describes it.
package struct Configuration: Equatable, Sendable {
  package enum ScheduleMode: String, CaseIterable, Sendable { case off, sun, fixed }
  package enum Location: String, CaseIterable, Sendable { case timezone, geoclue }

  package struct Link: Equatable, Sendable {
    package let name: String
    package var path = ""
    package var light = ""
    package var dark = ""
    package var app: AppID?

    /// Whether a real file is in the link's place.
    package var isBlocked: Bool { Files.exists(path) && Files.linkTarget(path) == nil }
  }

  package var noPreference = Scheme.light
  package var scheduleMode = ScheduleMode.off
  package var place: Place?
  package var location = Location.timezone
  /// Minutes.
  package var sunriseOffset = 0
  package var sunsetOffset = 0
  /// Seconds after local midnight.
  package var lightAt = 7 * 3600
  package var darkAt = 19 * 3600
  /// Seconds.
  package var hookTimeout = 30.0
  package var runsDarkmanScripts = false
  package var links: [Link] = []

  package init() {}

  package var usesGeoClue: Bool { scheduleMode == .sun && place == nil && location == .geoclue }

  /// Nil if it is off. `located` is GeoClue's last answer; until there is one, the zone stands in.
  package func schedule(located: Place?, environment: Environment) throws(InputError) -> Schedule? {
    let zone = Zone(offset: WallClock.offset(at:))
    switch scheduleMode {
    case .off:
      return nil
    case .fixed:
      return Schedule(.fixed(lightAt: lightAt, darkAt: darkAt), in: zone)
    case .sun:
      guard let place = place ?? (usesGeoClue ? located : nil) ?? LocalZone(environment).place
      else {
        throw InputError(
          "the time zone names no place, so there is no sun schedule; set latitude and longitude")
      }
      return Schedule(
        .sun(place, sunriseOffset: sunriseOffset * 60, sunsetOffset: sunsetOffset * 60), in: zone)
    }
  }
}

/// A configuration file, as far as it could be understood.
package struct ConfigurationReport {
  private static let sizeLimit = 256 << 10

  /// Nil if there is no file, which is fine.
  package let path: String?
  /// Not to be used if there are errors.
  package private(set) var configuration = Configuration()
  /// Each starts with the path and the line.
  package private(set) var errors: [String] = []
  package private(set) var warnings: [String] = []

  /// The file in force: the first that exists.
  package init(_ folders: Folders) {
    self.init(path: folders.configurationFiles.first(where: Files.exists), home: folders.home)
  }

  package init(path: String?, home: String) {
    self.path = path
    guard let path else { return }
    do {
      let parser = ConfigurationParser(try Files.read(path, limit: Self.sizeLimit), home: home)
      configuration = parser.configuration
      errors = parser.errors.map { "\(path):\($0.line): \($0.text)" }
      warnings = parser.warnings.map { "\(path):\($0.line): \($0.text)" }
    } catch {
      errors = [error.description]
    }
  }
}

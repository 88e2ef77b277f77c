import DuskConfig
import DuskCore
import Posix

/// Keeps the schedule in step with the configuration, the zone and the place, and reports each
/// switch.
final class Scheduler {
  /// The schedule may now say something else.
  var onChange: () -> Void = {}

  private let loop: EventLoop
  private let environment: Environment
  private let placeCache: CacheFile
  private var configuration = Configuration()
  private var schedule: Schedule?
  private var alarm: Alarm?
  private var zoneWatcher: PathWatcher?
  private var geoClue: GeoClue?

  init(loop: EventLoop, environment: Environment, placeCache: CacheFile) {
    self.loop = loop
    self.environment = environment
    self.placeCache = placeCache
  }

  func configure(_ new: Configuration) {
    configuration = new
    if alarm == nil, new.scheduleMode != .off { watchClockAndZone() }
    if !new.usesGeoClue || geoClue?.isConnected == false { geoClue = nil }
    if new.usesGeoClue, geoClue == nil {
      geoClue = GeoClue(environment: environment, loop: loop) { [unowned self] place in
        placeCache.store(place.cached)
        rebuildAndReport()
      }
    }
    rebuild()
  }

  /// What the schedule says, and whether the time of `session` is over. Sets the alarm.
  func evaluate(_ session: SessionOverride) -> (scheduled: Scheduled?, endsHold: Bool) {
    let now = WallClock.now
    let scheduled = schedule?.scheduled(at: now)
    let hasExpired = session.until.map { $0 <= now } ?? false
    if alarm == nil, session.until != nil { watchClockAndZone() }
    alarm?.set(
      [scheduled?.nextTransition, hasExpired ? nil : session.until].compactMap { $0 }.min())
    return (scheduled, hasExpired || schedule?.ends(session, at: now) == true)
  }

  private func watchClockAndZone() {
    do {
      alarm = try Alarm(on: loop) { [unowned self] in onChange() }
      zoneWatcher = try PathWatcher([LocalZone(environment).file], on: loop) { [unowned self] in
        rebuildAndReport()
      }
    } catch {
      Log.error("\(error)")
    }
  }

  private func rebuildAndReport() {
    rebuild()
    onChange()
  }

  private func rebuild() {
    if configuration.scheduleMode != .off { WallClock.reloadZone() }
    do {
      schedule = try configuration.schedule(
        located: Place(cached: placeCache.text), environment: environment)
    } catch {
      schedule = nil
      Log.warning(error.description)
    }
  }
}

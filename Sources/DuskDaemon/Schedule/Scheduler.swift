import DBus
import DuskBus
import DuskCore
import DuskFiles
import Linux

/// Keeps the automatic switches in step with the configuration, the clock, the place, the night light
/// and the battery, and reports each when its moment has come.
final class Scheduler {
  private static let power = Endpoint("org.freedesktop.UPower")
  /// For so many seconds after a login or on waking, the sources are still finding their feet.
  private static let settlingTime = 2

  /// The schedule may now say something else.
  var onChange: () -> Void = {}

  private let context: Context
  private let placeCache: CacheFile
  private var configuration = Configuration()
  private var schedule: Schedule?
  private var alarm: Alarm?
  private var zoneWatcher: PathWatcher?
  private var geoClue: GeoClue?
  private var nightLights: [PropertyCondition] = []
  private var battery: PropertyCondition?
  private var moments = Moments()
  /// The wait for a pause in the input. It lasts ten minutes at most.
  private var pause: Subscription?
  private var isMomentNow = true
  private var settledAt = WallClock.now + settlingTime
  private var timeAsleep = WallClock.timeAsleep

  init(_ context: Context) {
    self.context = context
    placeCache = CacheFile(path: context.folders.placeCache, disk: context.disk)
  }

  func configure(_ new: Configuration) {
    configuration = new
    if alarm == nil, new.scheduleMode != .off || new.waitForIdle > 0 { watchClockAndZone() }
    isMomentNow = true
    watchNightLightAndBattery()
    if !new.usesGeoClue || geoClue?.isConnected == false { geoClue = nil }
    if new.usesGeoClue, geoClue == nil {
      geoClue = GeoClue(environment: context.environment, loop: context.loop) {
        [unowned self] place in
        placeCache.store(place.cached)
        rebuildAndReport()
      }
    }
    rebuild()
  }

  /// What is in effect now, and whether the time of `session` is over. Sets the alarm. `fallback` is the
  /// scheme where nothing automatic has one.
  func evaluate(_ session: SessionOverride, fallback: Scheme) -> (
    automatic: Automatic, endsHold: Bool
  ) {
    let now = WallClock.now
    let scheduled =
      schedule?.scheduled(at: now)
      ?? isNightLightOn.map { Scheduled($0 ? .dark : .light, until: nil) }
    let hasExpired = session.until.map { $0 <= now } ?? false
    if alarm == nil, session.until != nil { watchClockAndZone() }
    // Only an alarm that is set rings when the machine wakes.
    let distantTime = configuration.waitForIdle > 0 ? now + 365 * Zone.day : nil
    alarm?.set(
      [scheduled?.nextTransition, hasExpired ? nil : session.until, distantTime].compactMap { $0 }
        .min())

    if WallClock.timeAsleep > timeAsleep + 1 { settledAt = now + Self.settlingTime }
    timeAsleep = WallClock.timeAsleep
    let mayWait = configuration.waitForIdle > 0 && !isMomentNow && now >= settledAt
    isMomentNow = false
    let wanted = Automatic(scheduled: scheduled, isOnBattery: battery?.holds)
    let verdict = moments.advance(
      to: wanted, session: session, fallback: fallback, mayWait: mayWait)
    if verdict.awaitsPause { awaitPause() } else { pause = nil }
    // The schedule may have come round while the daemon was away.
    let hasComeRound =
      !verdict.awaitsPause && wanted.isOnBattery != true && schedule?.ends(session, at: now) == true
    return (moments.applied, hasExpired || verdict.endsHold || hasComeRound)
  }

  func describe(in status: inout DaemonStatus) {
    func reading(_ isOn: Bool?, ifUsed isUsed: Bool) -> DaemonStatus.Reading {
      isUsed ? isOn.map { $0 ? .on : .off } ?? .unknown : .unused
    }
    status.nightLight = reading(isNightLightOn, ifUsed: configuration.scheduleMode == .nightLight)
    status.battery = reading(battery?.holds, ifUsed: configuration.isDarkOnBattery)
    status.hasSchedule = moments.applied.canSwitch
    status.lacksPlace = configuration.scheduleMode == .sun && schedule == nil
    status.waitsForPause = configuration.waitForIdle > 0
    status.isAwaitingPause = pause != nil
  }

  private var isNightLightOn: Bool? { nightLights.lazy.compactMap(\.holds).first }

  private func awaitPause() {
    guard pause == nil else { return }
    pause = DesktopJobs.awaitPause.start(
      configuration.waitForIdle, in: context.environment, on: context.loop
    ) {
      [unowned self] result in
      if case .failure(let error) = result { Log.debug("the switch waits no longer: \(error)") }
      (pause, isMomentNow) = (nil, true)
      onChange()
    }
  }

  private func watchNightLightAndBattery() {
    if configuration.scheduleMode != .nightLight {
      nightLights = []
    } else if nightLights.isEmpty {
      nightLights = DesktopFacts.all.compactMap(\.nightLight).map {
        PropertyCondition($0.whileOn, at: $0.object, on: context.connection, starting: false) {
          [unowned self] in onChange()
        }
      }
    }
    guard configuration.isDarkOnBattery else {
      battery = nil
      return
    }
    guard battery == nil,
      let system = try? Connection(
        address: Address.systemBus(in: context.environment), loop: context.loop)
    else { return }
    battery = PropertyCondition(["OnBattery": true], at: Self.power, on: system, starting: true) {
      [unowned self] in onChange()
    }
  }

  private func watchClockAndZone() {
    do {
      alarm = try Alarm(on: context.loop) { [unowned self] in onChange() }
      zoneWatcher = try PathWatcher([LocalZone(context.environment).file], on: context.loop) {
        [unowned self] in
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
        in: context.environment, located: Place(cached: placeCache.text))
    } catch {
      schedule = nil
      Log.warning(error.description)
    }
  }
}

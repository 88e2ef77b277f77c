import DuskCore
import DuskFiles
import Harness
import Linux
import Testing

@Suite struct ScheduleTests {
  let utc = Zone { _ in 0 }
  let hour = 3600
  let day = 86_400
  let june = WallClock.midnight(year: 2027, month: 6, day: 21)!

  func sun(_ latitude: Double, _ longitude: Double, rise: Int = 0, set: Int = 0) -> Schedule {
    let place = Place(latitude: latitude, longitude: longitude)!
    return Schedule(.sun(place, sunriseOffset: rise, sunsetOffset: set), in: utc)
  }

  @Test func isRightOnWakingAfterAnyNumberOfSwitches() {
    let schedule = Schedule(.fixed(lightAt: 22 * hour, darkAt: 6 * hour), in: utc)
    #expect(schedule.scheduled(at: june + hour) == Scheduled(.light, until: june + 6 * hour))
    #expect(schedule.scheduled(at: june + 6 * hour) == Scheduled(.dark, until: june + 22 * hour))
    #expect(schedule.scheduled(at: june + 23 * hour) == Scheduled(.light, until: june + 30 * hour))
    #expect(schedule.scheduled(at: 0) == Scheduled(.light, until: 6 * hour))
  }

  @Test func polarDayEndsMonthsAway() throws {
    let summer = sun(78.22, 15.65).scheduled(at: june)
    #expect(summer.scheme == .light)
    #expect((60...70).contains((try #require(summer.nextTransition) - june) / day))
    #expect(sun(-90, 0).scheduled(at: june).scheme == .dark)
  }

  @Test func offsetsMoveASwitchAndCanSwallowANight() {
    let plain = sun(52.52, 13.4).transitions(in: june..<june + day).map(\.time)
    let moved = sun(52.52, 13.4, rise: 600, set: -1800).transitions(in: june..<june + day)
    #expect(moved.map(\.time) == [plain[0] + 600, plain[1] - 1800])
    #expect(sun(65.01, 25.47, rise: -hour, set: 2 * hour).transitions(in: june..<june + day) == [])
    #expect(
      sun(0, 0, rise: 9 * hour, set: -9 * hour).scheduled(at: june) == Scheduled(.dark, until: nil))
  }

  @Test(arguments: UInt64(1)...30) func eachSwitchFlipsTheSchemeAndNothingElseDoes(seed: UInt64)
    throws
  {
    var random = SeededGenerator(seed: seed)
    let schedule = sun(
      .random(in: -90...90, using: &random), .random(in: -180...180, using: &random),
      rise: .random(in: -7200...7200, using: &random),
      set: .random(in: -7200...7200, using: &random))
    var now = june + Int.random(in: 0..<365 * day, using: &random)
    for _ in 1...10 {
      let present = schedule.scheduled(at: now)
      let next = try #require(present.nextTransition)
      #expect(schedule.scheduled(at: .random(in: now..<next, using: &random)) == present)
      #expect(schedule.scheduled(at: next).scheme == present.scheme.opposite)
      now = next
    }
  }

  @Test func aHoldOutlastsANewPlaceButNotARealSwitch() {
    let hold = SessionOverride(.dark, heldSince: june + 13 * hour)
    let munich = sun(48.14, 11.58)
    #expect(!munich.ends(hold, at: june + 15 * hour))
    #expect(munich.ends(hold, at: june + 21 * hour))
    #expect(munich.ends(hold, at: june + day + 12 * hour))
    #expect(!munich.ends(hold, at: june - day + 12 * hour))
    #expect(!munich.ends(.init(.dark), at: june + 21 * hour))
  }

  @Test(arguments: [
    ("Europe/Berlin", 52.5, 13.37), (":America/New_York", 40.71, -74.01),
    ("Asia/Calcutta", 22.53, 88.37),
    ("/usr/share/zoneinfo/Europe/Oslo", 59.92, 10.75), ("Pacific/Auckland", -36.87, 174.77),
  ])
  func theZoneGivesAPlace(zone: String, latitude: Double, longitude: Double) throws {
    let place = try #require(LocalZone(Environment(["TZ": zone])).place)
    #expect(abs(place.latitude - latitude) < 0.01 && abs(place.longitude - longitude) < 0.01)
  }
}

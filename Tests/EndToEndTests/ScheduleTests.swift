import DBus
import DuskCore
import Foundation
import Harness
import Linux
import Testing

extension TestSession {
  static let configurationFile = "home/.config/duskd/duskd.conf"

  func configure(_ text: String) throws { try write(Self.configurationFile, text) }

  /// A fixed schedule in UTC, with its switches this many seconds from `now`.
  @discardableResult
  func schedule(lightIn light: Int, darkIn dark: Int, from now: Int = WallClock.now) throws -> Int {
    func clock(_ time: Int) -> String {
      String(format: "%02d:%02d:%02d", time / 3600 % 24, time / 60 % 60, time % 60)
    }
    try configure(
      "[schedule]\nmode = fixed\nlight-at = \(clock(now + light))\ndark-at = \(clock(now + dark))")
    return now
  }

  func waitForNextSwitch(toBeAt time: Int) throws {
    try wait(for: "the next switch to be at \(time)") {
      try property("NextTransition") == .uint64(UInt64(time) * 1_000_000)
    }
  }
}

@Suite struct ScheduleTests {
  struct Day: Decodable {
    let initial: String
    let transitions: [[String: String]]
  }

  func day(_ session: TestSession, _ date: String, in zone: String) throws -> Day {
    let json = try session.output(["duskctl", "schedule", "--json", "--date", date], ["TZ": zone])
    return try JSONDecoder().decode(Day.self, from: Data(json.utf8))
  }

  @Test func sunTimesMatchTheReferenceTable() throws {
    try TestSession.run(on: nil) { session in
      let table = try #require(Files.text(Project.root + "/Tests/Data/sun-times.tsv"))
      let rows = table.parts("\n").dropFirst(2).map { $0.parts("\t") }
      #expect(rows.count == 28)
      for row in rows {
        try session.configure("[schedule]\nmode = sun\nlatitude = \(row[2])\nlongitude = \(row[3])")
        let day = try day(session, row[4], in: row[1])
        let expected = row[5].words.compactMap { $0.cut(at: "@") }
        #expect(day.transitions.map { $0["scheme"] } == expected.map(\.before), "\(row)")
        if expected.isEmpty { #expect("always-" + day.initial == row[5]) }
        for (ours, reference) in zip(day.transitions, expected) {
          let error = try Date(ours["time"] ?? "", strategy: .iso8601)
            .timeIntervalSince(Date(reference.after, strategy: .iso8601))
          #expect(abs(error) <= (abs(Double(row[2]) ?? 0) < 60 ? 60 : 180), "\(row)")
        }
      }
    }
  }

  @Test func fixedTimesInASkippedOrRepeatedHour() throws {
    try TestSession.run(on: nil) { session in
      try session.configure("[schedule]\nmode = fixed\nlight-at = 2:30\ndark-at = 0:00")
      for (date, times) in [
        ("2027-03-28", ["00:00:00+01:00", "03:00:00+02:00"]),
        ("2027-10-31", ["00:00:00+02:00", "02:30:00+02:00"]),
      ] {
        #expect(
          try day(session, date, in: "Europe/Berlin").transitions.map { $0["time"] }
            == times.map { "\(date)T\($0)" })
      }
      #expect(
        try session.run(["duskctl", "schedule", "--date", "2027-02-30"]).status == .exited(2))
    }
  }

  @Test func switchesOnTheSecondAndOutranksTheSystem() throws {
    try TestSession.run { session in
      _ = try FakePortal(session, 2)
      let clock = try TestClock(session)
      let start = try session.schedule(lightIn: -3600, darkIn: 60, from: clock.now)
      try session.startDaemon(clock.variables)
      try session.waitForNextSwitch(toBeAt: start + 60)
      try clock.advance(by: 59)
      #expect(try session.property("EffectiveScheme") == .string("light"))
      try clock.advance(by: 1)
      try session.waitForProperty("EffectiveScheme", toBe: "dark")
      #expect(try session.property("Source") == .string("schedule"))
      try session.waitForNextSwitch(toBeAt: start + 23 * 3600)
    }
  }

  @Test func waitsOnOneAbsoluteTimer() throws {
    try TestSession.run { session in
      let start = try session.schedule(lightIn: -3600, darkIn: 3600)
      let daemon = try session.startDaemon()
      try session.waitForNextSwitch(toBeAt: start + 3600)
      try session.waitUntilAsleepForGood(daemon.id)
      // The real-time clock, absolute, and cancelled when the clock is set or the machine wakes.
      let folder = "/proc/\(daemon.id)/fdinfo"
      let timers = Files.names(in: folder).compactMap { Files.text("\(folder)/\($0)") }.filter {
        $0.contains("clockid")
      }
      #expect(
        timers.count == 1 && timers[0].contains("clockid: 0")
          && timers[0].contains("settime flags: 03"))
    }
  }

  @Test func aToggleHoldsUntilTheNextSwitchAndAnOverrideForGood() throws {
    try TestSession.run { session in
      let clock = try TestClock(session)
      let start = try session.schedule(lightIn: -3600, darkIn: 3600, from: clock.now)
      let daemon = try session.startDaemon(clock.variables)
      try session.call("Toggle")
      daemon.stop(SIGKILL)
      try session.startDaemon(clock.variables)
      #expect(try session.property("Override") == .string("dark"))
      #expect(try session.property("OverrideUntil") == session.property("NextTransition"))
      let status = try session.duskctl("status")
      #expect(status.contains("dark until") && status.contains("next switch"))

      let listener = try Listener(session)
      try clock.advance(by: 3600)
      try session.waitForProperty("Override", toBe: "follow")
      #expect(try listener.take() == ["/ dark schedule"])
      try session.wait(for: "the save") {
        session.read(TestSession.overridesFile)?.contains("held") == false
      }

      try session.setOverride("light")
      try clock.advance(by: 22 * 3600)
      try session.waitForNextSwitch(toBeAt: start + 25 * 3600)
      #expect(try session.property("Override") == .string("light"))
    }
  }

  @Test func aHoldEndsWhileTheMachineIsOff() throws {
    try TestSession.run { session in
      let now = try session.schedule(lightIn: -3600, darkIn: 3600)
      try session.write(
        TestSession.overridesFile, "format 1\nsession dark held-since \(now - 86_400)\n")
      let listener = try Listener(session)
      try session.startDaemon()
      #expect(try listener.take() == ["/ light schedule"])
    }
  }

  @Test func aReplacedZoneLinkAppliesAtOnce() throws {
    try TestSession.run { session in
      try session.schedule(lightIn: -3600, darkIn: 3600)
      try Files.replaceLink(session.path("localtime"), target: "/usr/share/zoneinfo/UTC")
      try session.startDaemon(["TZ": ":" + session.path("localtime")])
      #expect(try session.property("EffectiveScheme") == .string("light"))
      try Files.replaceLink(session.path("localtime"), target: "/usr/share/zoneinfo/Asia/Tokyo")
      try session.waitForProperty("EffectiveScheme", toBe: "dark")
    }
  }

  @Test(.enabled(if: Project.runsRootTests, "needs root")) func soDoesEtcLocaltime() throws {
    try TestSession.run { session in
      try session.schedule(lightIn: -3600, darkIn: 3600)
      let link = session.path("private-etc/localtime")
      try Files.replaceLink(link, target: "/usr/share/zoneinfo/UTC")
      let mount = "mount --bind \(link.parentPath) /etc && exec \"$0\""
      try session.startDaemon(["TZ": ""], under: ["unshare", "--mount", "sh", "-c", mount])
      #expect(try session.property("EffectiveScheme") == .string("light"))
      try Files.replaceLink(link, target: "../usr/share/zoneinfo/Asia/Tokyo")
      try session.waitForProperty("EffectiveScheme", toBe: "dark")
    }
  }

  /// GeoClue needs the network or hardware for a place, so a fake gives one.
  func startGeoClue(
    _ session: TestSession, at latitude: Double,
    mayAnswer: @escaping (Invocation) -> Bool = { _ in true }
  ) throws -> Connection {
    let connection = try session.connect(to: session.environment["DBUS_SYSTEM_BUS_ADDRESS"])
    let client = Endpoint(name: "a.b", path: "/c", interface: "org.freedesktop.GeoClue2.Client")
    var settings: Set<String> = []
    let properties = [
      ("DesktopId", "s"), ("RequestedAccuracyLevel", "u"), ("DistanceThreshold", "u"),
    ].map { name, type in
      Interface.Property(name, type, get: { _ in .uint32(0) }) { call, _ in
        settings.insert(name)
        call.reply()
      }
    }
    let start = Interface.Method("Start") { call, _ in
      call.reply()
      if settings.contains("DesktopId") {
        connection.emit(client, "LocationUpdated", [.objectPath("/"), .objectPath("/l")])
      }
    }
    let getClient = Interface.Method("GetClient") { call, _ in
      if mayAnswer(call) { call.reply(.objectPath("/c")) }
    }
    connection.export(
      Interface(client.interface, methods: [start], properties: properties), at: "/c")
    connection.export(
      Interface("org.freedesktop.GeoClue2.Manager", methods: [getClient]),
      at: "/org/freedesktop/GeoClue2/Manager")
    connection.export(
      Interface(
        "org.freedesktop.GeoClue2.Location",
        properties: [
          .init("Latitude", constant: .double(latitude)),
          .init("Longitude", constant: .double(77.77)),
        ]), at: "/l")
    try connection.take("org.freedesktop.GeoClue2")
    return connection
  }

  @Test(arguments: ["switch Location on", "needs an agent"])
  func geoClueIsAskedAgainOnceItMayAnswer(hint: String) throws {
    try TestSession.run { system in
      try TestSession.run { session in
        session.environment["DBUS_SYSTEM_BUS_ADDRESS"] =
          system.environment["DBUS_SESSION_BUS_ADDRESS"]
        try session.configure("[schedule]\nmode = sun\nlocation = geoclue")
        var isAllowed = false
        _ = try startGeoClue(session, at: 11) { call in
          if !isAllowed, hint.contains("Location") { call.fail(BusError(.accessDenied, "")) }
          return isAllowed
        }
        let daemon = try session.startDaemon()
        try session.wait(for: "the reason") { daemon.errors.contains(hint) }
        isAllowed = true
        // As the desktop's agent does. Tests/Desktops has the real two.
        let agent = try session.connect(to: session.environment["DBUS_SYSTEM_BUS_ADDRESS"])
        agent.emit(
          Endpoint(name: "a.b", path: "/org/freedesktop/GeoClue2/Agent", interface: .properties),
          "PropertiesChanged",
          [
            .string("org.freedesktop.GeoClue2.Agent"),
            .variants([("MaxAccuracyLevel", .uint32(4))]), .strings([]),
          ])
        try session.waitForProperty("Source", toBe: "schedule")
      }
    }
  }

  @Test func geoClueMayBeLateOrRestartAndItsPlaceIsCached() throws {
    try TestSession.run { system in
      try TestSession.run { session in
        session.environment["DBUS_SYSTEM_BUS_ADDRESS"] =
          system.environment["DBUS_SESSION_BUS_ADDRESS"]
        try session.configure("[schedule]\nmode = sun\nlocation = geoclue")
        let daemon = try session.startDaemon(under: ["sh", "-c", #"exec "$0" -v"#])
        try session.wait(for: "its absence to be logged") { daemon.errors.contains("GeoClue") }
        var next = try session.property("NextTransition")
        #expect(next == .uint64(0))
        for latitude in [11.11, -55.55] {
          let geoClue = try startGeoClue(session, at: latitude)
          try session.wait(for: "the new place") { try session.property("NextTransition") != next }
          next = try session.property("NextTransition")
          geoClue.close()
          try system.wait(for: "GeoClue to go") { try !system.isOwned("org.freedesktop.GeoClue2") }
        }
        daemon.stop()
        #expect(!daemon.errors.contains("77.7"))
        try session.startDaemon(["DBUS_SYSTEM_BUS_ADDRESS": "unix:path=/nonexistent"])
        #expect(try session.property("NextTransition") == next)
      }
    }
  }
}

import DBus
import Harness
import Linux
import Testing

/// Tests/Desktops has the night light and the pause on real desktops.
@Suite(.enabled(if: Project.runsSlowTests, "run by make test")) struct MomentTests {
  let power = Endpoint(
    name: "org.freedesktop.UPower", path: "/org/freedesktop/UPower",
    interface: "org.freedesktop.UPower")

  /// The session's bus stands in for the system's too.
  func startUPower(_ session: TestSession) throws {
    session.environment["DBUS_SYSTEM_BUS_ADDRESS"] = session.environment["DBUS_SESSION_BUS_ADDRESS"]
    try session.spawn(["python3", "-m", "dbusmock", "--template", "upower"])
    try session.wait(for: "UPower") { try session.isOwned(power.name) }
  }

  func setBattery(_ isInUse: Bool, _ session: TestSession) throws {
    try session.client().wait(
      power.properties, "Set",
      [.string("\(power.interface)"), .string("OnBattery"), .variant(.bool(isInUse))])
  }

  @Test func theBatteryOutranksTheScheduleAndAFlipHoldsUntilItChanges() throws {
    try TestSession.run { session in
      try startUPower(session)
      let (light, dark) = (
        WallClock.format(WallClock.now - 3600, "%R"), WallClock.format(WallClock.now + 3600, "%R")
      )
      session.environment["TZ"] = Environment.current["TZ"]
      try session.configure(
        "[schedule]\nmode = fixed\nlight-at = \(light)\ndark-at = \(dark)\ndark-on-battery = yes")
      try setBattery(true, session)
      let daemon = try session.startDaemon()
      try session.waitForProperty("Source", toBe: "battery")
      #expect(try session.duskctl("toggle") == "light")
      #expect(try session.property("Source") == .string("override"))
      try setBattery(false, session)
      try session.waitForProperty("Source", toBe: "schedule")
      try setBattery(true, session)
      try session.waitForProperty("EffectiveScheme", toBe: "dark")
      #expect(
        try session.duskctl("status").contains("Battery: dark, since it is in use  <- decides"))
      try session.waitUntilAsleepForGood(daemon.id)
    }
  }

  @Test func whatCannotBeToldIsSaidAndHoldsNothingUp() throws {
    try TestSession.run { session in
      try session.configure(
        "[schedule]\nmode = Night Light\nwait-for-idle = 5 s\ndark-on-battery = true")
      try session.startDaemon()
      for report in [try session.duskctl("status"), try session.run(["duskctl", "doctor"]).output] {
        #expect(
          ["no night light", "UPower is not running", "not wait for a pause"].allSatisfy(
            report.contains))
      }
      try session.configure("[schedule]\nmode = sun")
      try session.wait(for: "the idle schedule") {
        try session.duskctl("status").contains("names no place")
      }
    }
  }

  @Test func aNightLightThatIsPausedIsOffAndStatusKnowsWhatComesAfterAChoice() throws {
    try TestSession.run { session in
      let color = Endpoint("org.gnome.SettingsDaemon.Color")
      try session.spawn("python3 -m dbusmock \(color.name) \(color.path) \(color.interface)".words)
      try session.wait(for: "the mock") { try session.isOwned(color.name) }
      let mock = Endpoint(
        name: color.name, path: color.path, interface: "org.freedesktop.DBus.Mock")
      func set(_ member: MemberName, isPaused: Bool) throws {
        let values = Value.variants([
          ("NightLightActive", .bool(true)), ("DisabledUntilTomorrow", .bool(isPaused)),
        ])
        try session.client().wait(mock, member, [.string("\(color.interface)"), values])
      }
      try set("AddProperties", isPaused: false)
      try session.configure("[schedule]\nmode = night-light")
      try session.startDaemon()
      try session.waitForProperty("EffectiveScheme", toBe: "dark")
      try session.duskctl("set", "light", "--for", "1m")
      #expect(try session.duskctl("status").contains("then dark"))
      try session.duskctl("set", "follow")
      try set("UpdateProperties", isPaused: true)
      try session.waitForProperty("EffectiveScheme", toBe: "light")
    }
  }

  @Test func twoFlipsLeaveAnAppAsItWas() throws {
    try TestSession.run { session in
      try session.startDaemon()
      for mode in ["light", "dark", "follow"] {
        try session.call("SetAppOverride", "a", mode)
        for _ in 0..<4 {
          try session.call("ToggleApp", "a")
          try session.call("ToggleApp", "a")
          #expect(try session.storedApps()["a"] ?? "follow" == mode)
        }
      }
    }
  }

  @Test func resetPrintsWhatItRemoved() throws {
    try TestSession.run { session in
      try session.startDaemon()
      try session.duskctl("set", "dark")
      for number in 100..<250 { try session.call("SetAppOverride", "app\(number)", "light") }
      let rows = try session.duskctl("reset").parts("\n").map(\.words)
      #expect(
        rows.count == 151 && rows.prefix(2) == [["(session)", "dark"], ["app100", "light"]])
      #expect(try session.storedApps().isEmpty && session.property("Override") == .string("follow"))
      #expect(try session.duskctl("reset") == "")
    }
  }

  @Test(arguments: [("kate", "org.kde.kate"), ("writer", "office-writer"), ("Sums", "calc")])
  func aNearMissGivesTheCommandThatWasMeant(typed: String, meant: String) throws {
    try TestSession.run { session in
      try session.startDaemon()
      try session.installApp("org.kde.kate")
      try session.installApp("office-writer")
      try session.installApp("calc", more: "Name=Sums\n")
      let set = try session.run(["duskctl", "set", "dark", "--app", typed])
      #expect(set.status == .exited(0) && set.errors.contains("duskctl set dark --app \(meant)"))
    }
  }
}

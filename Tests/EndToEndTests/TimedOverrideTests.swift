import DBus
import DuskBus
import Harness
import Linux
import Testing

@Suite struct TimedOverrideTests {
  @Test func endsByItselfAcrossARestartAndWhileTheDaemonIsAway() throws {
    try TestSession.run { session in
      let daemon = try session.startDaemon()
      let before = WallClock.now
      try session.duskctl("set", "dark", "--for", "1h30m")
      let end = try #require(session.property("OverrideUntil")?.uint64)
      #expect((before...WallClock.now).contains(Int(end / 1_000_000) - 5400))
      #expect(try session.duskctl("status").contains(", then light  <- decides"))
      daemon.stop()
      let next = try session.startDaemon()
      #expect(try session.property("OverrideUntil") == .uint64(end))
      try session.duskctl("set", "dark", "--for", "3s")
      try session.waitForProperty("Override", toBe: "follow")
      try session.waitUntilAsleepForGood(next.id)
      #expect(
        session.read(TestSession.overridesFile)?.contains("\nsession follow\n") == true)

      next.stop()
      try session.write(TestSession.overridesFile, "format 2\nsession dark until 1000\n")
      let listener = try Listener(session)
      try session.startDaemon()
      #expect(try listener.take() == ["/ light default"])
    }
  }

  @Test func untilTheNextSwitchOrATimeOfDay() throws {
    try TestSession.run { session in
      try session.startDaemon()
      #expect(
        try session.run(["duskctl", "set", "dark", "--until", "next"]).errors.contains(
          "no schedule"))
      for time: UInt64 in [1, .max] {
        let error = busError {
          try session.client().wait(
            .appearance, "SetOverrideUntil", [.string("dark"), .uint64(time)])
        }
        #expect(error?.name == .invalidArguments)
      }
      try session.schedule(lightIn: -3600, darkIn: 3600)
      try session.waitForProperty("Source", toBe: "schedule")
      #expect(try session.run(["duskctl", "set", "dark"]).errors.contains("--until next"))
      try session.duskctl("set", "light", "--until", "next")
      #expect(try session.property("OverrideUntil") == session.property("NextTransition"))
      #expect(try session.duskctl("status").contains(", then dark"))
      try session.duskctl("set", "dark", "--until", "7:30 PM")
      let end = Int(try #require(session.property("OverrideUntil")?.uint64) / 1_000_000)
      #expect(end % 86_400 == 70_200 && end - WallClock.now <= 86_400)
    }
  }
}

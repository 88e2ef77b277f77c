import DuskCore
import Glibc
import Harness
import Linux
import Testing

@Suite struct ProcessTests {
  @Test func flags() throws {
    try TestSession.run(on: nil) { session throws in
      #expect(try session.output(["duskd", "--version"]) == "duskd \(duskVersion)")
      #expect(try session.output(["duskd", "--help"]).contains("--verbose"))
      #expect(try session.run(["duskd", "--nope"]).status == .exited(2))
    }
  }

  @Test(arguments: ["", "unix:path=/nonexistent", "nonsense"])
  func failsClearlyWithNoBus(address: String) throws {
    try TestSession.run(on: nil) { session in
      let daemon = try session.run(["duskd"], ["DBUS_SESSION_BUS_ADDRESS": address])
      #expect(daemon.status == .exited(1))
      #expect(daemon.errors.contains("session bus") && daemon.errors.contains("dbus-run-session"))
    }
  }

  @Test func aSecondCopyFailsAndSIGTERMEndsTheFirst() throws {
    try TestSession.run { session in
      let first = try session.startDaemon(under: ["sh", "-c", #"exec "$0" --verbose"#])
      let second = try session.run(["duskd"])
      #expect(second.status == .exited(1) && second.errors.contains("already running"))
      try session.call("Toggle")
      first.stop()
      #expect(first.status == .exited(0))
      #expect(first.errors.contains("/ is dark, by override"))
    }
  }

  @Test(arguments: TestSession.Bus.allCases) func endsCleanlyWithTheBus(bus: TestSession.Bus) throws
  {
    try TestSession.run(on: bus) { session in
      let daemon = try session.startDaemon()
      try session.call("Toggle")
      session.bus?.stop()
      try session.wait(for: "the daemon to end") { daemon.status != nil }
      #expect(daemon.status == .exited(0) && daemon.errors == "")
    }
  }

  @Test func sleepsWithNoTimeoutWhenIdle() throws {
    try TestSession.run { session in
      _ = try FakePortal(session, 1)
      let daemon = try session.startDaemon()
      try session.call("Toggle")
      try session.waitUntilAsleepForGood(daemon.id)
      daemon.stop()
      #expect(throws: Failure.self) { try session.waitUntilAsleepForGood(daemon.id) }
    }
  }

  @Test(.enabled(if: Project.runsRootTests, "needs root"), arguments: TestSession.Bus.allCases)
  func activationAndRestartUnderSystemd(bus: TestSession.Bus) throws {
    try TestSession.run(on: nil) { session throws in
      #expect(try session.runUnderSystemd("activation.sh", on: bus) == "passed")
    }
  }
}

import DBus
import DuskBus
import Glibc
import Harness
import Linux
import Testing

/// Nothing waits for duskd, or dies with it.
@Suite struct GuestTests {
  /// Stands in for a backend during a share, which needs a compositor. Tests/Desktops has a real one.
  func shareScreen(_ session: TestSession) throws -> Connection {
    let backend = try session.connect()
    backend.export(Interface("org.freedesktop.impl.portal.ScreenCast"), at: Endpoint.portal.path)
    backend.export(
      Interface("org.freedesktop.impl.portal.Session"),
      at: "/org/freedesktop/portal/desktop/session/1_9/a")
    try backend.take("org.freedesktop.impl.portal.desktop.caster")
    return backend
  }

  @Test func aFrontThatDoesNotAnswerIsReplacedButNotDuringAShare() throws {
    try TestSession.runDesktop { session in
      try session.activatePortalBehindFront()
      let daemon = try session.startDaemon()
      try session.waitForFront()
      let app = try session.startApp("app")
      let share = try shareScreen(session)
      let front = try session.frontID()
      kill(front, SIGSTOP)
      try session.call("SetAppOverride", "app", "dark")
      try session.wait(for: "the log") { daemon.errors.contains("stays while a screen") }
      #expect(try session.run(["duskctl", "doctor"]).output.contains("screen is being shared"))
      #expect(try session.frontID() == front)

      share.close()
      let doctor = try session.run(["duskctl", "doctor"])
      #expect(
        doctor.status == .exited(1) && doctor.output.contains("(process \(front)) does not answer"))
      try session.wait(for: "dark", within: .seconds(60)) { app.lines.last == "1" }
      #expect(try session.frontID() != front)
      try session.waitUntilAsleepForGood(daemon.id)
    }
  }

  @Test func enableAndDisableEndAShareOnlyIfToldTo() throws {
    try TestSession.runDesktop { session in
      try session.startDaemon()
      _ = try session.startApp("app")
      _ = try shareScreen(session)
      for (command, result) in [("enable", FrontState.inUse), ("disable", .absent)] {
        let portal = try session.processID(of: Endpoint.portal.name)
        let held = try session.run(["duskctl", command])
        #expect(held.status == .exited(0) && held.errors.contains("next login"))
        #expect(try session.processID(of: Endpoint.portal.name) == portal)
        try session.duskctl(command, "--restart")
        #expect(try session.connect().frontState() == result)
      }
      #expect(
        try session.run(["duskctl", "enable", "--restart", "--no-restart"]).status == .exited(2))
    }
  }

  /// The first cannot start again, and the second would lose its desktop.
  @Test(arguments: [
    ("/bin/false", "as it was"),
    ("/usr/bin/env -u DISPLAY " + TestSession.realPortal, "duskctl portal exec"),
  ])
  func aPortalThatWouldBeHarmedIsBroughtBackAsItWas(command: String, hint: String) throws {
    try TestSession.runDesktop { session in
      try session.spawn([TestSession.realPortal])
      try session.wait(for: "the portal") { try session.isOwned(Endpoint.portal.name) }
      try session.startDaemon()
      try session.write(
        "share/dbus-1/services/\(Endpoint.portal.name).service",
        "[D-BUS Service]\nExec=\(command)\n")
      let enable = try session.run(["duskctl", "enable"])
      #expect(enable.status == .exited(1) && enable.errors.contains(hint))
      #expect(try session.startApp("app").lines == ["read 0"])
      let portal = try session.processID(of: Endpoint.portal.name)
      #expect(ProcessFiles(portal).environment["DISPLAY"] == session.environment["DISPLAY"])
    }
  }

  @Test(.enabled(if: Project.runsRootTests, "needs root")) func underSystemd() throws {
    try TestSession.run(on: nil) { session throws in
      #expect(try session.runUnderSystemd("guest.sh") == "passed")
    }
  }
}

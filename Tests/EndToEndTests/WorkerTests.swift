import DBus
import DuskBus
import Harness
import Linux
import Testing

/// `duskd-desktop`, to which the daemon leaves the desktop's work.
@Suite struct WorkerTests {
  @Test(
    arguments: [
      (nil, "No such file"), ("exit 3", "exited with status 3"),
      ("kill -SEGV $$", "killed by signal"),
      ("exit 0", "exited with status 0"), ("exec sleep 600", "was ended after"),
    ] as [(String?, String)])
  func oneThatFailsCostsALineAndAFindingAndNoFlip(script: String?, cause: String) throws {
    try TestSession.runDesktop { session in
      try session.output(
        ["install", "-D", "-t", session.path("bin"), Project.binaries + "/duskd"])
      if let script { try session.script("bin/duskd-desktop", script) }
      try session.configure("[desktop]\nsync = true")
      let daemon = try session.startDaemon([
        "DISPLAY": "", "PATH": session.path("bin") + ":/usr/bin",
      ])
      try session.startPortalBehindFront()
      try session.waitForFront()
      let app = try session.startApp("app")
      try session.call("SetAppOverride", "app", "dark")
      try session.waitFor(app, toPrint: ["read 0", "1"])
      try session.call("SetAppOverride", "app", "follow")
      try session.setOverride("light")
      try session.wait(for: "the session's scheme") { app.lines.last == "2" }

      try session.wait(for: "the log") { daemon.errors.contains(cause) }
      #expect(daemon.errors.parts("\n").count { $0.contains(cause) } == 1)
      let doctor = try session.run(["duskctl", "doctor"])
      #expect(doctor.lines.contains { $0.hasPrefix("fault") && $0.contains(cause) })
    }
  }

  /// The window runs such jobs for as long as it is open.
  @Test func oneThatWasWaitedForIsReapedThoughItEndsAfterItsAnswer() throws {
    try TestSession.run(on: nil) { session in
      try session.script(
        "slow",
        "echo $$ >\(session.path("pid")); \(Project.binaries)/duskd-desktop $2; exec sleep 0.2 >&-")
      _ = try DesktopJobs.testSettings.run(
        [], in: session.environment, under: [session.path("slow")])
      let pid = try #require(session.read("pid")?.trimmed)
      #expect(!Files.exists("/proc/" + pid))
    }
  }

  @Test func theDaemonHasNoGLibAndNoWorkerWhenIdle() throws {
    try TestSession.runDesktop { session in
      try session.configure("[desktop]\nsync = true")
      let daemon = try session.startDaemon()
      try session.duskctl("set", "dark")
      #expect(try session.output(["dconf", "dump", "/"]).contains("prefer-dark"))
      try session.waitUntilAsleepForGood(daemon.id)
      let process = ProcessFiles(daemon.id)
      // A worker answers before it ends.
      try session.wait(for: "the worker to end") { Array(process.children).isEmpty }
      #expect(process.libraries.contains { $0.hasPrefix("libdbus") })
      #expect(!process.libraries.contains { $0.hasPrefix("libglib") })
    }
  }
}

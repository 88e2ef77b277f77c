import DBus
import DuskBus
import Harness
import Posix
import Testing
import Text

/// `run` leaves no program worse off than without it. `WhichAppTests` has how its id is inherited.
@Suite struct RunTests {
  static let readScheme = [
    "busctl", "--user", "call", "\(Endpoint.portal.name)", "\(Endpoint.portal.path)",
    "\(Endpoint.portal.interface)", "Read", "ss", "org.freedesktop.appearance", "color-scheme",
  ]

  @Test func theCommandKeepsItsPidStreamsStatusAndBytes() throws {
    try TestSession.runBehindFront { session, _, _ in
      let child = try session.run(["duskctl", "run", "sh", "-c", "echo $$; echo err >&2; exit 7"])
      #expect(
        child.output == "\(child.id)\n" && child.errors == "err\n" && child.status == .exited(7))
      let bytes = #"duskctl run -- printf %s "$(printf '\377')" --app | od -An -tx1"#
      #expect(try session.output(["sh", "-c", bytes]) == "ff 2d 2d 61 70 70")
      let signals = ["grep", "^Sig[BI]", "/proc/self/status"]
      #expect(try session.output(["duskctl", "run"] + signals) == session.output(signals))
      #expect(try session.run(["duskctl", "run", "no-such-program"]).status == .exited(127))
      for variable in ["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"] {
        #expect(
          try session.output(
            ["duskctl", "run", "echo", "up"],
            [variable: "/nowhere\u{1}/x/y" + String(repeating: "z", count: 300)]) == "up")
      }
    }
  }

  @Test func withNoIDTheCommandsEntryNamesIt() throws {
    try TestSession.runBehindFront { session, _, _ in
      try session.installApp("org.example.Inner", exec: "/usr/bin/busctl %U")
      try session.call("SetAppOverride", "outer", "dark")
      try session.call("SetAppOverride", "org.example.Inner", "light")
      let outer = ["duskctl", "run", "--app", "outer", "--"]
      #expect(try session.output(outer + Self.readScheme) == "v v u 1")
      #expect(try session.output(outer + ["duskctl", "run"] + Self.readScheme) == "v v u 2")
    }
  }

  @Test func aDaemonThatIsStartedUnderItHandsTheIDToNoHook() throws {
    try TestSession.runBehindFront { session, daemon, _ in
      daemon.stop()
      try session.script("home/.config/duskd/hooks.d/note", "duskctl status --pid $$ >~/status")
      try session.startDaemon(under: ["duskctl", "run", "--app", "outer", "--"])
      try session.wait(for: "the hook") { session.read("home/status")?.isEmpty == false }
      #expect(session.read("home/status")?.trimmed.hasPrefix("App: note\n") == true)
    }
  }
}

import DBus
import DuskBus
import Harness
import Linux
import Testing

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
      try session.installApp("org.example.Inner", exec: "/usr/bin/nice %U")
      try session.call("SetAppOverride", "outer", "dark")
      try session.call("SetAppOverride", "org.example.Inner", "light")
      let outer = ["duskctl", "run", "--app", "outer", "--"]
      #expect(try session.output(outer + Self.readScheme) == "v v u 1")
      #expect(
        try session.output(outer + ["duskctl", "run", "nice"] + Self.readScheme) == "v v u 2")
    }
  }

  @Test func withoutAFrontItStartsItsCommandAndSaysOnceWhatIsNeeded() throws {
    try TestSession.run { session in
      try session.startDaemon()
      let child = try session.run(["duskctl", "run", "--app", "a", "--", "echo", "up"])
      #expect(child.output == "up\n")
      #expect(child.errors == "duskctl: a obeys its override only after: duskctl enable\n")
    }
  }

  @Test func itStartsItsCommandThoughNobodyReadsWhatItSays() throws {
    try TestSession.run { session throws in
      let launcher = """
        import os, subprocess
        reader, writer = os.pipe()
        os.close(reader)
        subprocess.run(["duskctl", "run", "--", "echo", "up"], stderr=writer)
        """
      #expect(try session.output(["python3", "-c", launcher]) == "up")
    }
  }

  @Test func warnsOfASingleInstanceThatIsRunningUnderAnotherID() throws {
    try TestSession.runBehindFront { session, _, _ in
      try session.installApp("org.example.Single", exec: "true")
      let run = ["duskctl", "run", "--app", "reading", "true"]
      #expect(try session.run(run).errors == "")
      try session.client().take("org.example.Single")
      #expect(try session.run(run).errors.contains("org.example.Single is already running"))
      #expect(try session.run(["duskctl", "run", "true"]).errors == "")
    }
  }

  @Test(arguments: [
    (["flatpak", "run", "--branch=stable", "org.example.App"], "org.example.App"),
    (["env", "A=b", "snap", "run", "editor"], "editor_editor"),
  ])
  func saysThatASandboxKeepsItsOwnID(command: [String], app: String) throws {
    try TestSession.runBehindFront { session, _, _ in
      for name in ["flatpak", "snap"] { try session.script("bin/" + name, "echo up") }
      let path = ["PATH": "\(session.root)/bin:\(session.environment["PATH"] ?? "")"]
      let child = try session.run(["duskctl", "run", "--app", "other", "--"] + command, path)
      #expect(child.output == "up\n" && child.errors.hasSuffix("its own id, \(app)\n"))
      #expect(try session.run(["duskctl", "run", "--"] + command, path).errors == "")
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

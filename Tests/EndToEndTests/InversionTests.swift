import DBus
import DuskBus
import Harness
import Linux
import Testing

/// The daemon's side. The compositors are in Tests/Desktops; here a connection has their name.
@Suite struct InversionTests {
  @Test func withoutACompositorTheCommandStoresNothingAndSaysWhy() throws {
    try TestSession.run { session in
      try session.startDaemon()
      for words in ["invert dark --app a", "invert --app a"] {
        let result = try session.run(["duskctl"] + words.words)
        #expect(result.status == .exited(1) && result.errors.contains("cannot invert a window"))
      }
      for words in ["invert blue --app a", "invert dark"] {
        #expect(try session.run(["duskctl"] + words.words).status == .exited(2))
      }
      #expect(try session.call("GetAppState", "a")?["Inversion"] == .string("never"))
      #expect(busError { try session.call("SetAppInversion", "a", "1") }?.name == .invalidArguments)
    }
  }

  @Test func itIsSignalledOutlastsTheDaemonAndEndsWithAReset() throws {
    try TestSession.run { session in
      let daemon = try session.startDaemon()
      let watcher = try session.spawn("duskctl watch --json --app a".words)
      try session.wait(for: "the first state") { watcher.lines.count == 1 }
      try session.call("SetAppInversion", "a", " Light")
      try session.setOverride("dark")
      try session.wait(for: "both changes") { watcher.lines.count == 3 }
      #expect(watcher.lines.dropFirst().allSatisfy { $0.contains(#""Inversion":"light""#) })
      daemon.stop()
      try session.startDaemon()
      #expect(try session.duskctl("apps", "--json").contains(#""inversion":"light""#))
      #expect(try session.duskctl("reset").contains("invert light"))
      #expect(try session.call("GetAppState", "a")?["Inversion"] == .string("never"))
    }
  }

  @Test func noSandboxMayInvertEvenItself() throws {
    try TestSession.run { session in
      try session.startDaemon()
      for (target, call) in [
        (Endpoint.appearance, "SetAppInversion string:a.Own string:dark"),
        (.inspection, "Invert string:a.Own"),
      ] {
        let command =
          "dbus-send --print-reply --dest=\(target.name) \(target.path) \(target.interface).\(call)"
        #expect(
          try session.run(session.flatpak("a.Own") + command.words).errors.contains("AccessDenied"))
      }
    }
  }

  @Test func anAppIsHeldOnlyWhileACompositorInverts() throws {
    try TestSession.runBehindFront { session, _, _ in
      try session.write("home/.local/state/duskd/enabled", "")
      try session.call("SetAppOverride", "app", "dark")
      try session.call("SetAppInversion", "app", "dark")
      let (app, other) = (try session.startApp("app"), try session.startApp("other"))
      let compositor = try session.connect()
      compositor.own(Endpoint.inverter.name) { _ in }
      try session.waitFor(app, toPrint: ["read 1", "2"])
      #expect(try session.call("GetAppScheme", "app") == .string("dark"))
      #expect(try session.duskctl("apps").contains("inverted"))
      let answers = try [app, other].flatMap {
        try compositor.wait(.inverterService, "GetInversion", [.string("\($0.id)")])
      }
      #expect(answers == [.string("dark"), .string("never")])
      compositor.close()
      try session.waitFor(app, toPrint: ["read 1", "2", "1"])
    }
  }
}

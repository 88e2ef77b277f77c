import DBus
import DuskBus
import DuskCore
import Glibc
import Harness
import Posix
import Testing
import Text

@Suite struct RelayTests {
  let font = Setting("org.gnome.desktop.interface", "font-name")

  @Test(arguments: TestSession.Bus.allCases) func rewritesAndInjectsAndNothingElse(
    bus: TestSession.Bus
  )
    throws
  {
    try TestSession.run(on: bus) { session in
      let portal = try FakePortal(session, 2)
      portal.otherSettings = [(font, .string("Sans"))]
      try session.startDaemon()
      try session.call("SetAppOverride", "app", "dark")
      let app = try RelayedApp(session)
      #expect(try app.read() == .variant(.variant(.uint32(1))))
      #expect(try app.read("ReadOne") == .variant(.uint32(1)))
      #expect(try app.read("ReadOne", font) == .variant(.string("Sans")))
      let all = try app.connection.wait(.portal, "ReadAll", [.strings([])])[0]
      #expect(all["org.freedesktop.appearance"]?["color-scheme"] == .uint32(1))
      #expect(all[font.namespace]?[font.key] == .string("Sans"))
      try app.waitForSignals([1])

      portal.set(0)
      try portal.drain()
      try session.call("SetAppOverride", "other", "light")
      try session.call("SetAppOverride", "app", "follow")
      try app.waitForSignals([1, 0])
      try session.setOverride("light")
      try app.waitForSignals([1, 0, 2])
      #expect(app.signals.allSatisfy { $0.sender == portal.connection.uniqueName })
      try session.waitUntilAsleepForGood(try app.relayID())
    }
  }

  @Test func otherCallsToTheStandInGoToThePortalsName() throws {
    try TestSession.run { session in
      try session.startDaemon()
      try session.makeActivatable(
        Endpoint.portal.name, "/bin/sh -c 'touch \(session.root)/started; exit 1'")
      let app = try RelayedApp(session)
      let owner = try app.connection.wait(
        .bus, "GetNameOwner", [.string(Endpoint.portal.name.description)])
      let chooser = Endpoint(
        name: BusName(stringLiteral: owner[0].string ?? ""), path: Endpoint.portal.path,
        interface: "org.freedesktop.portal.FileChooser")
      #expect(busError { try app.connection.wait(chooser, "OpenFile") } != nil)
      #expect(session.read("started") != nil)
    }
  }

  @Test func aChildThatConnectsWhileTheDaemonHangsIsServedAfterTheAppExits() throws {
    try TestSession.run { session in
      try session.startDaemon().send(SIGSTOP)
      let script = """
        import os, socket
        peer = socket.socket(socket.AF_UNIX)
        peer.connect(os.environ["DBUS_SESSION_BUS_ADDRESS"].split(",")[1].split("=")[1])
        peer.send(b"\\0AUTH\\r\\n")
        print("connected", flush=True)
        print(peer.recv(8).decode())
        """
      let app = try session.spawn([
        "duskctl", "run", "bash", "-c", #"exec 3< <(python3 -c "$0"); read -r _ <&3; cat <&3 &"#,
        script,
      ])
      try session.waitFor(app, toPrint: ["REJECTED"])
    }
  }

  @Test(arguments: [false, true]) func answersForAnAbsentPortalSoThatGDBusFollows(
    failsToStart: Bool
  ) throws {
    try TestSession.run { session in
      if failsToStart { try session.makeActivatable(Endpoint.portal.name, "/bin/false") }
      try session.startDaemon()
      let script = """
        from gi.repository import Gio, GLib
        proxy = Gio.DBusProxy.new_for_bus_sync(Gio.BusType.SESSION, 0, None, "org.freedesktop.portal.Desktop",
            "/org/freedesktop/portal/desktop", "org.freedesktop.portal.Settings")
        proxy.connect("g-signal", lambda *signal: print("signal", signal[3][2], flush=True))
        print("read", proxy.Read("(ss)", "org.freedesktop.appearance", "color-scheme"), flush=True)
        GLib.MainLoop().run()
        """
      let app = try session.spawn(["duskctl", "run", "--app", "app", "python3", "-c", script])
      try session.waitFor(app, toPrint: ["read 0", "signal 0"])
      try session.call("SetAppOverride", "app", "dark")
      try session.waitFor(app, toPrint: ["read 0", "signal 0", "signal 1"])
    }
  }

  @Test func withoutTheDaemonKeepsAnOverrideAndPassesTheSystemThrough() throws {
    try TestSession.run { session in
      let portal = try FakePortal(session, 2)
      let app = try RelayedApp(session)
      #expect(try app.read()?.unwrapped == .uint32(2))
      portal.set(0)
      try app.waitForSignals([0])
      let daemon = try session.startDaemon()
      try session.call("SetAppOverride", "app", "dark")
      try session.wait(for: "dark") { app.signals.last?.value == 1 }
      daemon.stop()
      portal.set(2)
      #expect(try app.read()?.unwrapped == .uint32(1))
      #expect(app.signals.last?.value == 1)
    }
  }

  @Test func forceThemeRewritesTheThemeAndSetsVariables() throws {
    try TestSession.run { session in
      try session.startDaemon()
      try session.call("SetAppOverride", "app", "dark")
      let theme = Setting(font.namespace, "gtk-theme")
      #expect(busError { try RelayedApp(session).read("Read", theme) } != nil)
      let app = try RelayedApp(session, options: ["--force-theme"])
      #expect(try app.read("Read", theme)?.unwrapped == .string("Adwaita-dark"))
      let variables = try session.run(["duskctl", "run", "--app=app", "--force-theme", "env"]).lines
      #expect(
        variables.contains("GTK_USE_PORTAL=1") && variables.contains("GTK_THEME=Adwaita:dark"))
    }
  }

  @Test func endsWithTheAppAndItsLastConnectionAndThenFallsBack() throws {
    try TestSession.run { session in
      let app = try RelayedApp(session)
      let relay = try app.relayID()
      let socket = try #require(Files.names(in: session.path("run/duskd")).first)
      #expect(Files.isPrivate(session.path("run/duskd/" + socket)))
      #expect((0...2).allSatisfy { Files.linkTarget("/proc/\(relay)/fd/\($0)") == "/dev/null" })
      let handle = try Process.handle(for: relay)
      app.process.stop()
      try app.connection.wait(.bus, "GetId")
      app.connection.close()
      try session.wait(for: "the relay to end") { Process.hasEnded(handle) }
      #expect(Files.names(in: session.path("run/duskd")) == [])
      for client in RelaySandboxTests.clients {
        let child = try session.run(client, ["DBUS_SESSION_BUS_ADDRESS": app.address])
        #expect(child.errors.contains(Endpoint.portal.name.description))
      }
    }
  }

  @Test func warnsOfASingleInstanceThatIsRunning() throws {
    try TestSession.run { session in
      let run = ["duskctl", "run", "--app", "org.example.Single", "true"]
      try session.client().take("org.example.Single")
      #expect(try session.run(run).errors.contains("already running"))
    }
  }

  @Test(.enabled(if: Project.runsRootTests, "needs root"))
  func followsTheAppAndKeepsOutOfRealSandboxesUnderSystemd() throws {
    try TestSession.run(on: nil) { session throws in
      #expect(try session.runUnderSystemd("relay-scope.sh") == "passed")
    }
  }
}

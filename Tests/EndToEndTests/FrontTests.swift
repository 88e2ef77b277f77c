import DBus
import DuskBus
import Glibc
import Harness
import Linux
import Testing

/// The front, before the real portal.
@Suite struct FrontTests {
  let font = Setting("org.gnome.desktop.interface", "font-name")

  @Test(arguments: ["Read", "ReadOne", "ReadAll"])
  func anAppHearsWhenAndOnlyWhenItsValueChanges(method: String) throws {
    try TestSession.runBehindFront { session, _, _ in
      try session.duskctl("set", "dark", "--app", "pinned")
      let pinned = try session.startApp("pinned", reading: method)
      let other = try session.startApp("other", reading: method)
      let quiet = try session.startApp("quiet", reading: nil)
      for (setting, scheme) in [("prefer-dark", "dark"), ("prefer-light", "light")] {
        try session.setDesktop(setting)
        try session.waitForProperty("SystemScheme", toBe: scheme)
      }
      try session.duskctl("set", "light", "--app", "other")
      try session.duskctl("set", "dark", "--pid", "\(quiet.id)")
      try session.duskctl("set", "follow", "--app", "pinned")
      try session.duskctl("set", "dark")
      try session.duskctl("set", "follow", "--app", "other")
      try session.waitFor(pinned, toPrint: ["read 1", "2", "1"])
      try session.waitFor(other, toPrint: ["read 0", "1", "2", "1"])
      try session.waitFor(quiet, toPrint: ["listening", "1", "2", "1"])
      #expect(try session.property("SystemScheme") == .string("light"))
    }
  }

  @Test func aMonitorSeesOneBroadcastAndIsLeftWithTheSessionsValue() throws {
    try TestSession.runBehindFront { session, _, _ in
      let app = try session.startApp("app")
      let monitor = try session.spawn([
        "dbus-monitor", "interface='org.freedesktop.portal.Settings',member='SettingChanged'",
      ])
      try session.wait(for: "the monitor") { monitor.output.contains("NameLost") }
      var values: [String] {
        monitor.lines.filter { $0.contains("uint32") }.compactMap(\.words.last)
      }
      try session.duskctl("set", "dark")
      try session.waitFor(app, toPrint: ["read 0", "1"])
      try session.duskctl("set", "light", "--app", "app")
      try session.wait(for: "three signals, not \(values)") { values == ["1", "2", "1"] }
      #expect(monitor.lines.count { $0.contains("(null destination)") } == 1)
    }
  }

  @Test func anAppThatWasThereFirstObeysAndGoesBackOnDisable() throws {
    try TestSession.runDesktop { session in
      try session.startDaemon(["DISPLAY": ""])
      try session.duskctl("set", "dark", "--app", "early")
      let app = try session.startApp("early", reading: nil)
      try session.startPortalBehindFront()
      try session.waitFor(app, toPrint: ["listening", "1"])
      try session.duskctl("disable", "--no-restart")
      try session.waitFor(app, toPrint: ["listening", "1", "0"])
      try session.duskctl("enable", "--no-restart")
      try session.waitFor(app, toPrint: ["listening", "1", "0", "1"])
    }
  }

  @Test func aSandboxIsWhatItsSandboxSaysAndRunStillWins() throws {
    try TestSession.runBehindFront { session, _, _ in
      for app in ["org.example.Boxed", "chosen"] {
        try session.duskctl("set", "dark", "--app", app)
      }
      let boxed = try session.flatpak("org.example.Boxed")
      #expect(try session.startApp("any", under: boxed).lines == ["read 1"])
      let impostor = try session.flatpak("org.example.Other")
      #expect(try session.startApp("chosen", under: impostor).lines == ["read 0"])
      let run = try session.startApp("any", under: ["duskctl", "run", "--app", "chosen", "--"])
      #expect(try session.duskctl("status", "--pid", "\(run.id)").hasPrefix("App: chosen\n"))
      let denied = try session.run(boxed + ["duskctl", "get", "--pid", "1"])
      #expect(denied.status == .exited(1) && denied.errors.contains("sandboxed"))
    }
  }

  @Test func anEntryInstalledLaterNamesARunningApp() throws {
    try TestSession.runBehindFront { session, _, _ in
      try session.duskctl("set", "light", "--app", "another")
      let app = try session.startApp("late")
      try session.installApp("org.example.New", exec: "python3 " + session.path("apps/late/late"))
      try session.duskctl("set", "dark", "--app", "org.example.New")
      try session.waitFor(app, toPrint: ["read 0", "1"])
    }
  }

  @Test func overridesHoldThroughARestartAndEndWithTheDaemon() throws {
    try TestSession.runBehindFront { session, daemon, portal in
      try session.duskctl("set", "dark", "--app", "app")
      let app = try session.startApp("app")
      daemon.stop(SIGKILL)
      let next = try session.startDaemon()
      try session.duskctl("set", "light", "--app", "app")
      try session.waitFor(app, toPrint: ["read 1", "2"])
      next.stop()
      try session.waitFor(app, toPrint: ["read 1", "2", "0"])
      try session.setDesktop("prefer-dark")
      try session.waitFor(app, toPrint: ["read 1", "2", "0", "1"])
      #expect(portal.errors.contains("since the daemon has stopped"))
    }
  }

  /// Whether the answer itself is right depends on time, so `FrontFilterTests` has that.
  @Test func aReadDuringARestartIsAnsweredAndEndsRight() throws {
    try TestSession.runBehindFront { session, daemon, _ in
      try session.duskctl("set", "dark", "--pid", "\(getpid())")
      daemon.stop()
      let reader = try session.connect()
      var told: [Value?] = []
      session.keep(reader.subscribe(.portal, "SettingChanged") { told.append($1[2].unwrapped) })
      var reply: Reply?
      reader.call(.portal, "Read", Setting.colorScheme.arguments) {
        reply = $0
        told.append(try? $0.get()[0].unwrapped)
      }
      try session.startDaemon()
      try session.wait(for: "dark") { reply != nil && told.last == .uint32(1) }
      #expect(!told.contains(nil))
    }
  }

  @Test func aStoppedPortalOrDaemonStallsNoReadOfTheScheme() throws {
    try TestSession.runBehindFront { session, daemon, portal in
      try session.duskctl("set", "dark", "--app", "app")
      portal.send(SIGSTOP)
      #expect(try session.startApp("app").lines == ["read 1"])
      #expect(try session.startApp("app", reading: "ReadAll").lines == ["read 1"])
      portal.send(SIGCONT)
      daemon.send(SIGSTOP)
      let app = try session.startApp("app")
      daemon.send(SIGCONT)
      try session.waitFor(app, toPrint: ["read 0", "1"])
    }
  }

  @Test func aFrontThatWasStalledThroughARoundTripLeavesTheAppRight() throws {
    try TestSession.runBehindFront { session, _, _ in
      try session.duskctl("set", "light")
      let app = try PortalListener(session)
      var last = try app.read(.colorScheme)
      session.keep(app.connection.subscribe(.portal, "SettingChanged") { last = $1[2].unwrapped })
      let front = try session.frontID()
      kill(front, SIGSTOP)
      try session.setOverride("dark")
      var hasAnswer = false
      app.connection.call(.portal, "Read", Setting.colorScheme.arguments) {
        (last, hasAnswer) = (try? $0.get()[0].unwrapped, true)
      }
      try app.connection.wait(.bus, "GetId")
      try session.setOverride("light")
      kill(front, SIGCONT)
      try session.wait(for: "light") { hasAnswer && last == .uint32(2) }
    }
  }

  @Test func onlyThePortalsConnectionCanAttach() throws {
    try TestSession.runBehindFront { session, _, _ in
      let app = try session.startApp("app")
      let refusal = busError { try session.client().wait(.frontService, "Attach", [.bool(true)]) }
      #expect(refusal?.name == .accessDenied)
      try session.duskctl("set", "dark", "--app", "app")
      try session.waitFor(app, toPrint: ["read 0", "1"])
    }
  }

  @Test func suppliesSettingsWhereThePortalHasNone() throws {
    try TestSession.runDesktop { session in
      try session.startDaemon(["DISPLAY": ""])
      try session.duskctl("set", "dark")
      try session.startPortalBehindFront(["XDG_DESKTOP_PORTAL_DIR": session.path("home")])
      // An app that connects sooner is signalled once more, to be sure.
      try session.waitForFront()
      let app = try session.startApp("app", reading: "ReadAll")
      try session.duskctl("set", "light", "--app", "app")
      try session.waitFor(app, toPrint: ["read 1", "2"])
    }
  }

  @Test func allElseIsThePortals() throws {
    try TestSession.runBehindFront { session, _, portal in
      #expect(try session.processID(of: Endpoint.portal.name) == portal.id)
      let app = try PortalListener(session)
      try session.output(["gsettings", "set", font.namespace, font.key, "Serif 9"])
      try session.wait(for: "the font") { app.others[font.key] == .variant(.string("Serif 9")) }
      #expect(try app.read(font) == .string("Serif 9"))

      try session.write("home/rubbish", "")
      var trash = Endpoint.portal
      trash.interface = "org.freedesktop.portal.Trash"
      let file = try Descriptor(path: session.path("home/rubbish"), flags: O_RDWR)
      try app.connection.wait(trash, "TrashFile", [.descriptor(file)])
      #expect(session.read("home/.local/share/Trash/files/rubbish") == "")

      // What the portal opens inherits its address.
      let address = try #require(ProcessFiles(portal.id).environment["DBUS_SESSION_BUS_ADDRESS"])
      #expect(address.hasPrefix("unix:path=") && !address.contains(";") && !address.contains(","))
      let child = try session.connect(to: address)
      #expect(try session.processID(of: #require(child.uniqueName)) == getpid())
      try session.waitUntilAsleepForGood(session.frontID())
    }
  }

  @Test(arguments: [true, false]) func theFirstReadIsRightWhicheverStartsFirst(daemonFirst: Bool)
    throws
  {
    try TestSession.runDesktop { session in
      try session.setDesktop("prefer-light")
      try session.write(TestSession.overridesFile, "format 1\nsession dark\n")
      try session.makeActivatable(Endpoint.appearance.name, Project.binaries + "/duskd")
      try session.activatePortalBehindFront()
      if daemonFirst { try session.startDaemon(["DISPLAY": ""]) }
      let app = try PortalListener(session)
      #expect(try app.read() == .uint32(1))
      try session.waitForProperty("SystemScheme", toBe: "light")
      let all = try app.connection.wait(.portal, "ReadAll", [.strings([])])[0]
      #expect(all[Setting.colorScheme.namespace]?["color-scheme"] == .uint32(1))
      #expect(all[font.namespace]?["cursor-theme"] != nil)
    }
  }

  /// The real portal has no method that takes so many descriptors, so the test plays its part.
  @Test(arguments: TestSession.Bus.allCases)
  func carriesDescriptorsAndLargeMessagesInOrder(bus: TestSession.Bus) throws {
    try TestSession.run(on: bus) { session in
      let command = ["sh", "-c", "echo $DBUS_SESSION_BUS_ADDRESS; exec sleep infinity"]
      let address = try session.start(["duskctl", "portal", "exec", "--"] + command).output.trimmed
      #expect(address != session.environment["DBUS_SESSION_BUS_ADDRESS"])
      let (app, portal) = (try session.connect(), try session.connect(to: address))
      let echo = Endpoint(name: try #require(portal.uniqueName), path: "/", interface: "a.Echo")
      let blob = Value.string(String(repeating: "x", count: 3 << 20))
      let method = Interface.Method("Echo", in: ["files": "ah"]) { $0.reply($1[0], blob) }
      portal.export(Interface(echo.interface, methods: [method]), at: "/")
      var sizes: [[Int?]] = []
      let counts = [1, 0, 253, 2, 17]
      for count in counts {
        let file = try Descriptor.scratchFile()
        try file.write([UInt8](repeating: 0, count: count))
        let files = Value.array(of: "h", Array(repeating: .descriptor(file), count: count))
        app.call(echo, "Echo", [files]) { reply in
          let values = (try? reply.get()) ?? [.strings([]), .strings([])]
          #expect(values[1] == blob)
          sizes.append(values[0].elements.map { try? $0.descriptor?.read(limit: 1 << 20).count })
        }
      }
      try session.wait(for: "the echoes") { sizes.count == counts.count }
      #expect(sizes == counts.map { Array(repeating: $0, count: $0) })
    }
  }

  @Test func aPortalThatDoesNotReadCostsBoundedMemory() throws {
    try TestSession.runBehindFront { session, _, portal in
      let front = try session.frontID()
      portal.send(SIGSTOP)
      let before = Usage(of: front).memory("Anonymous")
      let blob = Value.string(String(repeating: "x", count: 1 << 20))
      let app = try session.connect()
      for _ in 1...64 { app.emit(.appearance, "Blob", [blob], to: Endpoint.portal.name) }
      try app.wait(.bus, "GetId")
      try session.waitUntilAsleepForGood(front)
      #expect(Usage(of: front).memory("Anonymous") - before < 8 << 10)
    }
  }

  @Test func aKilledFrontComesBackUnlessItKeepsFailing() throws {
    try TestSession.runDesktop { session in
      try session.activatePortalBehindFront()
      try session.startDaemon()
      let app = try session.startApp("app")
      for mode in ["dark", "light", "dark"] {
        try session.waitForFront()
        try session.duskctl("set", mode, "--app", "app")
        try session.wait(for: mode) { app.lines.last == (mode == "dark" ? "1" : "2") }
        let portal = try session.processID(of: Endpoint.portal.name)
        kill(try session.frontID(), SIGKILL)
        try session.wait(for: "the next portal") {
          try session.client().processID(of: Endpoint.portal.name) ?? portal != portal
        }
      }
      #expect(try session.connect().frontState() == .absent)
      #expect(try session.startApp("app").lines == ["read 0"])
    }
  }

  @Test(arguments: [["XDG_RUNTIME_DIR": ""], ["DBUS_SESSION_BUS_ADDRESS": "unix:path=/none"]])
  func theCommandStartsEvenIfTheFrontCannot(variables: [String: String]) throws {
    try TestSession.run { session in
      let child = try session.run(
        ["duskctl", "portal", "exec", "--", "sh", "-c", "exit 7"], variables)
      #expect(child.status == .exited(7) && child.errors.contains("without duskd's front"))
    }
  }
}

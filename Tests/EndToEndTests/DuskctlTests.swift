import DBus
import DuskBus
import Harness
import Linux
import Testing

@Suite struct DuskctlTests {
  @Test func getSetToggleListPick() throws {
    try TestSession.run { session in
      try session.startDaemon()
      #expect(try session.duskctl("get") == "light")
      #expect(try session.duskctl("set", "--app=a.App", "DARK") == "")
      #expect(try session.duskctl("--app", "a.App", "get") == "dark")
      #expect(try session.duskctl("toggle", "--app", "b") == "dark")
      #expect(try session.duskctl("list") == "a.App  dark\nb      dark")
      #expect(try session.duskctl("list", "--json") == #"{"a.App":"dark","b":"dark"}"#)
      #expect(try session.duskctl("pick", "--", "--day", "--night") == "--day")
      #expect(try session.duskctl("toggle") == "dark")
      #expect(try session.duskctl("pick", "day", "night") == "night")
      #expect(
        try session.duskctl("get", "--json") == """
          {"SystemScheme":"no-preference","Override":"dark","EffectiveScheme":"dark",\
          "PortalColorScheme":1,"Source":"override","NextTransition":0,"OverrideUntil":0}
          """)
    }
  }

  @Test func statusSaysWhichLayerDecidesInColourOnATerminalOnly() throws {
    try TestSession.run { session in
      try session.startDaemon()
      try session.duskctl("set", "dark")
      #expect(
        try session.run(["duskctl", "--app", "a"]).lines == [
          "             App: a", "Effective scheme: dark (source: override)",
          "    App override: follow", "Session override: dark  <- decides",
          "          System: no-preference",
        ])
      let onTerminal = ["script", "-qec", "duskctl", "/dev/null"]
      #expect(try session.output(onTerminal).contains("\u{1b}["))
      #expect(try !session.output(onTerminal, ["NO_COLOR": "1"]).contains("\u{1b}["))
    }
  }

  @Test(arguments: [
    (["togle"], "'toggle'"), (["dark"], "'set dark'"),
    (["set"], "MODE"),
    (["set", "dusk"], "follow"),
    (["set", "dark", "--app", ""], "app id"), (["toggle", "--app="], "app id"),
    (["get", "--jsno"], "'--json'"), (["get", "--app"], "ID"),
    (["set", "dark", "firefox"], "--app"),
    (["watch", "--json", "--waybar"], "exclude"), (["completion", "csh"], "bash"),
    (["run"], "COMMAND"), (["get", "--pid", "x"], "process id"),
    (["get", "--pid=1", "--app=a"], "exclude"), (["portal", "exec"], "COMMAND"),
    (["portal", "exec", "a"], "unexpected"), (["run", "--force-theme", "a"], "no option"),
    (["set", "dark", "--for", "30"], "30m"), (["set", "dark", "--for", "0s"], "30m"),
    (["set", "dark", "--until", "25:00"], "19:30"),
    (["set", "dark", "--for=1h", "--app=a"], "session"),
    (["--date", "x", "schedule"], "not a date"),
  ])
  func wrongUsage(words: [String], hint: String) throws {
    try TestSession.run(on: nil) { session in
      let child = try session.run(["duskctl"] + words)
      #expect(child.status == .exited(2) && child.output == "")
      #expect(child.errors.contains(hint))
    }
  }

  @Test func everyCommandHasHelpWithExamples() throws {
    try TestSession.run(on: nil) { session in
      let names = try session.run(["duskctl", "__complete", "--", ""]).lines
      #expect(names.count > 10)
      let overview = try session.duskctl("--help")
      for name in names {
        #expect(overview.words.contains(name))
        #expect(try session.duskctl(name, "--help").contains("Examples:"))
      }
    }
  }

  @Test func setWarnsOfAnUnknownIDAndHintsAtEnable() throws {
    try TestSession.run { session in
      try session.startDaemon()
      try session.installApp("firefox")
      let unknown = try session.run(["duskctl", "set", "dark", "--app", "Firefox"])
      #expect(unknown.status == .exited(0) && unknown.errors.contains("did you mean 'firefox'"))
      #expect(try session.storedApps() == ["Firefox": "dark"])
      #expect(
        try session.run(["duskctl", "toggle", "--app", "firefx"]).errors.contains("'firefox'"))
      let set = ["duskctl", "set", "dark", "--app", "firefox"]
      #expect(try session.run(set).errors.contains("duskctl enable"))
    }
  }

  @Test(arguments: ["get", "toggle", "watch"]) func saysHowToStartTheDaemon(command: String) throws
  {
    try TestSession.run { session in
      let child = try session.run(["duskctl", command])
      #expect(child.status == .exited(1) && child.errors.contains("systemctl --user start duskd"))
    }
  }

  @Test func watchOutlivesRestartsAndNeverRepeatsOrReactivates() throws {
    try TestSession.run { session in
      try session.makeActivatable(Endpoint.appearance.name, Project.binaries + "/duskd")
      let watch = try session.spawn(["duskctl", "watch", "--app", "a"])
      let waybar = try session.spawn(["duskctl", "watch", "--waybar"])
      try session.waitFor(watch, toPrint: ["light"])
      try session.wait(for: "the bar's first line") { waybar.lines.count == 1 }
      try session.duskctl("set", "light", "--app", "a")
      try session.duskctl("set", "dark")
      try session.duskctl("set", "follow", "--app", "a")
      try session.waitFor(watch, toPrint: ["light", "dark"])
      try session.output(["kill", "\(try session.processID(of: Endpoint.appearance.name))"])
      try session.wait(for: "the daemon to stop") { try !session.isOwned(Endpoint.appearance.name) }
      try session.waitUntilAsleepForGood(watch.id)
      let daemon = try session.startDaemon()
      try session.duskctl("toggle")
      try session.waitFor(watch, toPrint: ["light", "dark", "light"])
      #expect(daemon.status == nil)
      #expect(
        waybar.lines[1]
          == #"{"text":"dark","alt":"dark","class":"dark","tooltip":"Dark (now dark)"}"#)
    }
  }

  @Test func watchEndsQuietlyOnAClosedPipe() throws {
    try TestSession.run { session in
      try session.startDaemon()
      let child = try session.run(["bash", "-o", "pipefail", "-c", "duskctl watch | head -n1"])
      #expect(child.status == .exited(0) && child.output == "light\n" && child.errors == "")
    }
  }

  @Test(arguments: ["bash", "zsh", "fish"]) func completionInItsRealShell(shell: String) throws {
    try TestSession.run(on: nil) { session in
      try session.installApp("org.example.Editor")
      let typist = Project.root + "/Tests/Scripts/press-tab.py"
      for (typed, completed) in [
        ("tog", "toggle"), ("set da", "set dark"), ("get --js", "get --json"),
        ("get --app org.e", "get --app org.example.Editor"),
        ("get --app=org.e", "get --app=org.example.Editor"),
      ] {
        #expect(try session.output(["python3", typist, shell, typed]) == completed)
      }
    }
  }

  /// The daemon cannot be made to refuse, or to count.
  @Test func watchAsksAgainAfterARefusalAndOnceForABurst() throws {
    try TestSession.run { session in
      let daemon = try session.connect()
      var calls: [Invocation] = []
      let getState = Interface.Method("GetAppState", in: ["app_id": "s"]) { call, _ in
        calls.append(call)
      }
      daemon.export(
        Interface(Endpoint.appearance.interface, methods: [getState]),
        at: Endpoint.appearance.path)
      try daemon.take(Endpoint.appearance.name)
      let watch = try session.spawn(["duskctl", "watch", "--app", "app"])
      try session.wait(for: "the first question") { calls.count == 1 }
      func state(_ scheme: String) -> Value {
        .variants([
          ("EffectiveScheme", .string(scheme)), ("AppOverride", .string(scheme)),
          ("Source", .string("app-override")),
        ])
      }
      calls[0].reply(state("light"))
      daemon.emit(.appearance, "Changed", [.string("/"), state("light")])
      try session.wait(for: "the second question") { calls.count == 2 }
      calls[1].fail(BusError(.noReply, "as after a stall"))
      try session.wait(for: "another question") { calls.count == 3 }
      for _ in 1...100 { daemon.emit(.appearance, "Changed", [.string("/"), state("light")]) }
      calls[2].reply(state("dark"))
      try session.wait(for: "the question after the burst") { calls.count >= 4 }
      calls[3].reply(state("light"))
      try session.waitFor(watch, toPrint: ["light", "dark", "light"])
      try daemon.ping(calls[0].sender)
      #expect(calls.count == 4)
    }
  }
}

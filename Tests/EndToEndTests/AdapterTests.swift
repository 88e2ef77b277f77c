import DBus
import DuskBus
import Glibc
import Harness
import Linux
import Testing

/// The adapters are guests in other people's programs. Tests/Desktops judges what they paint.
@Suite(.enabled(if: Project.runsSlowTests, "run by make test")) struct AdapterTests {
  let dark = Value.uint32(1)
  let light = Value.uint32(2)

  func start(_ toolkit: String, in session: TestSession, _ variables: [String: String]) throws
    -> Child
  {
    let app = try session.spawn(TestSession.probe(toolkit), variables)
    try session.wait(for: "\(toolkit) to start") { app.lines.count >= 2 }
    return app
  }

  func connections(of app: Child, in session: TestSession) throws -> [BusName] {
    let bus = try session.client()
    return try bus.wait(.bus, "ListNames")[0].elements.compactMap(\.busName)
      .filter { bus.processID(of: $0) == app.id }
  }

  /// What the adapter was told, and what its toolkit shows. It answers only once it has taken all
  /// that was sent before, and its windows have settled.
  func sides(of app: Child, in session: TestSession) throws -> [Value?] {
    let reports = try connections(of: app, in: session).compactMap {
      try? session.client().wait(.adapter(at: $0), "Report").first
    }
    return reports.flatMap { [$0["told"], $0["frame"]] }
  }

  @Test(arguments: TestSession.toolkits) func isSilentStartsNothingAndAsksAgainWhenThePortalComes(
    toolkit: String
  ) throws {
    try TestSession.runDesktop { session in
      try session.makeActivatable(Endpoint.portal.name, "/bin/false")
      session.environment["XDG_CURRENT_DESKTOP"] = "sway"
      try session.startDaemon(["DISPLAY": ""])
      try session.duskctl("set", "dark")
      let plain = try start(toolkit, in: session, [:])
      // Qt itself tries to start the portal, so the adapter's own call has to show that it does not.
      let monitor = try session.spawn([
        "busctl", "--user", "monitor", "--json=short",
        "--match=type=method_call,arg0=\(Setting.paint.namespace)",
      ])
      try session.wait(for: "the monitor to see a call") {
        _ = busError {
          try session.client().wait(.bus, "NameHasOwner", [.string(Setting.paint.namespace)])
        }
        return !monitor.lines.isEmpty
      }
      let app = try start(toolkit, in: session, TestSession.adapters)
      let threads = [app, plain].map { $0.lines[0].words[1] }
      #expect(Set(threads).count == 1)
      var reads: [String] { monitor.lines.filter { $0.contains(#""member":"Read""#) } }
      try session.wait(for: "the adapter's call") { !reads.isEmpty }
      let noAutoStart = #""flags":2"#
      #expect(reads.map { $0.contains(noAutoStart) } == [true])

      let portal = try session.startPortalBehindFront()
      try session.wait(for: "dark") { app.lines.dropFirst() == ["light", "dark"] }
      portal.stop()
      try session.startPortalBehindFront()
      try session.duskctl("set", "light", "--pid", "\(app.id)")
      try session.wait(for: "light") { app.lines.dropFirst() == ["light", "dark", "light"] }
      #expect(app.errors == plain.errors)
      #expect(plain.lines.count == 2)
    }
  }

  @Test(arguments: TestSession.toolkits) func outlivesAPortalThatHangsOrTalksNonsense(
    toolkit: String
  ) throws {
    try TestSession.runDesktop { session in
      session.environment["XDG_CURRENT_DESKTOP"] = "sway"
      let portal = try FakePortal(session, nil, hangs: true)
      portal.otherSettings = [(.paint, .uint32(1))]
      let app = try start(toolkit, in: session, TestSession.adapters)
      portal.release()
      func paint(_ scheme: String) -> Value {
        .dictionary(of: "s", [("scheme", .string(scheme)), ("colors", .string("/dev/zero"))])
      }
      let stranger = try session.connect()
      let names = try connections(of: app, in: session)
      let nonsense: [Value] = [
        .strings([]), .variants([("scheme", .uint32(1))]),
        .array(of: "{uu}", [.entry(.uint32(1), .uint32(1))]),
      ]
      func signal(_ value: Value, from sender: Connection) throws {
        for name in names {
          sender.emit(
            .portal, "SettingChanged", Setting.paint.arguments + [.variant(value)], to: name)
        }
        try sender.wait(.bus, "GetId")
      }
      for value in nonsense + [paint("dark")] { try signal(value, from: portal.connection) }
      try session.wait(for: "the built-in dark") { app.lines.last == "dark" }
      try signal(paint("light"), from: stranger)
      // With no portal to ask again, the adapter keeps the last order that it took.
      portal.connection.close()
      try session.wait(for: "no portal") { try !session.isOwned(Endpoint.portal.name) }
      #expect(try sides(of: app, in: session) == [dark, dark])
      #expect(app.lines.dropFirst() == ["light", "dark"] && app.status == nil)
    }
  }

  @Test(arguments: [
    ["gtk-application-prefer-dark-theme", "true"], ["gtk-theme-name", "HighContrastInverse"],
  ])
  func aGTKAppThatMakesItselfDarkAtNightStaysSoByDay(choice: [String]) throws {
    try TestSession.runBehindFront { session, _, _ in
      try session.duskctl("set", "dark")
      let own = try session.spawn(TestSession.probe("gtk3") + choice, TestSession.adapters)
      try session.wait(for: "the app") { own.lines.count >= 2 }
      for (mode, told) in [("light", light), ("dark", dark)] {
        try session.duskctl("set", mode)
        #expect(try sides(of: own, in: session) == [told, dark])
      }
      #expect(own.lines.dropFirst() == ["dark"])
    }
  }

  @Test func anAppThatAnswersEachChangeWithItsOwnDoesNotHang() throws {
    try TestSession.runBehindFront { session, _, _ in
      try session.duskctl("set", "light")
      let variables = TestSession.adapters.merging(["PROBE_COPIES_PREFERENCE": "1"]) { $1 }
      let app = try start("gtk3", in: session, variables)
      try session.duskctl("set", "dark")
      try session.wait(for: "the app to be judged") {
        try session.run(["duskctl", "set", "dark", "--pid", "\(app.id)"]).errors.contains(
          "of its own")
      }
    }
  }

  @Test(arguments: [
    ("gtk3", ""), ("qt5", ""), ("qt6", ""), ("qt5", "offscreen"), ("qt6", "offscreen"),
  ])
  func whatIsNotShownOnAScreenIsNotPainted(toolkit: String, platform: String) throws {
    try TestSession.runBehindFront { session, _, _ in
      session.environment["XDG_CURRENT_DESKTOP"] = "sway"
      try session.duskctl("set", "dark")
      let variables = TestSession.adapters.merging(["QT_QPA_PLATFORM": platform]) { $1 }
      let render = ["python3", Project.root + "/Tests/Scripts/render.py", toolkit]
      let textWhenShown = platform.isEmpty ? "white" : "black"
      #expect(try session.output(render, variables).parts("\n") == ["black", textWhenShown])
    }
  }

  @Test(arguments: TestSession.toolkits) func anAppMayShutLibdbusDown(toolkit: String) throws {
    try TestSession.runBehindFront { session, _, _ in
      session.environment["XDG_CURRENT_DESKTOP"] = "sway"
      session.environment["PROBE_SHUTS_LIBDBUS_DOWN"] = "1"
      // Qt 6.8 has a connection of its own by then, and aborts with no adapter too.
      let bare = try session.spawn(TestSession.probe(toolkit))
      try session.wait(for: "\(toolkit) alone") { bare.lines.count >= 2 || bare.status != nil }
      guard bare.status == nil || toolkit != "qt6" else { return }
      let app = try start(toolkit, in: session, TestSession.adapters)
      try session.duskctl("set", "dark", "--pid", "\(app.id)")
      try session.wait(for: "dark") { app.lines.last == "dark" }
    }
  }

  @Test func theDoctorNamesTheLineThatReplacesAVariable() throws {
    try TestSession.run { session in
      let duskctl = try session.installWithAdapters(in: "prefix")
      try session.startDaemon()
      try session.write("home/.profile", "# mine\nexport QT_PLUGIN_PATH=/opt/qt\n")
      try session.write("home/.zshrc", "export GTK3_MODULES=mine:$GTK3_MODULES\n")
      let enable = try session.run([duskctl, "enable", "--no-restart"])
      let line = session.read("home/.profile")?.parts("\n").count ?? 0
      let cause = "line \(line) of \(session.root)/home/.profile replaces QT_PLUGIN_PATH"
      #expect(enable.errors.contains(cause))
      #expect(try session.run([duskctl, "doctor"]).output.contains(cause.capitalizingFirst))
    }
  }

  @Test func theVariablesKeepWhatTheUserHas() throws {
    try TestSession.run { session in
      let duskctl = try session.installWithAdapters(in: "my prefix")
      let mine = ["GTK3_MODULES": "mine", "QT_QPA_GENERIC_PLUGINS": "it's"]
      let show = #"; echo "$GTK3_MODULES|$QT_PLUGIN_PATH|$QT_QPA_GENERIC_PLUGINS""#
      let folder = session.path("my prefix/lib/duskd")
      let expected = "mine:\(folder)/libduskd-gtk3.so|\(folder)|it's,duskd"
      #expect(
        try session.output(
          ["sh", "-c", #"eval "$("$0" env)"; eval "$("$0" env)""# + show, duskctl], mine)
          == expected)
      try session.startDaemon()
      try session.output([duskctl, "enable", "--no-restart"])
      let generator =
        "/usr/lib/systemd/user-environment-generators/30-systemd-environment-d-generator"
      #expect(
        try session.output(["sh", "-c", #"eval "$("$0")""# + show, generator], mine) == expected)
    }
  }
}

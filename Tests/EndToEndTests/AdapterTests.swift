import DBus
import DuskBus
import Glibc
import Harness
import Posix
import Testing
import Text

/// The adapters are guests in other people's programs. Tests/Desktops judges what they paint.
@Suite(.enabled(if: Project.runsSlowTests, "run by make test")) struct AdapterTests {
  static let toolkits = ["gtk3", "qt5", "qt6"]

  func start(_ toolkit: String, in session: TestSession, _ variables: [String: String]) throws
    -> Child
  {
    let app = try session.spawn(TestSession.probe(toolkit), variables)
    try session.wait(for: "\(toolkit) to start") { app.lines.count >= 2 }
    return app
  }

  @Test(arguments: toolkits) func isSilentStartsNothingAndAsksAgainWhenThePortalComes(
    toolkit: String
  ) throws {
    try TestSession.runDesktop { session in
      // Qt itself would start the portal.
      try Files.remove(session.path("services/\(Endpoint.portal.name).service"))
      try session.makeActivatable(
        Endpoint.portal.name, "/bin/sh -c 'echo >>\(session.root)/starts; exit 1'")
      session.environment["XDG_CURRENT_DESKTOP"] = "sway"
      try session.startDaemon(["DISPLAY": ""])
      try session.duskctl("set", "dark")
      let plain = try start(toolkit, in: session, [:])
      let startsWithout = session.read("starts")
      let app = try start(toolkit, in: session, TestSession.adapters)
      let threads = [app, plain].map { $0.lines[0].words[1] }
      #expect(Set(threads).count == 1)
      let starts = session.read("starts")
      #expect(startsWithout != nil || starts == nil)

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

  @Test(arguments: toolkits) func outlivesAPortalThatHangsOrTalksNonsense(toolkit: String) throws {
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
      let names = try stranger.wait(.bus, "ListNames")[0].elements.compactMap(\.busName)
        .filter { stranger.processID(of: $0) == app.id }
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
      for name in names { _ = busError { try stranger.ping(name) } }
      try session.output(["sleep", "0.2"])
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
      let witness = try start("gtk3", in: session, TestSession.adapters)
      for mode in ["light", "dark"] {
        try session.duskctl("set", mode)
        try session.wait(for: mode) { witness.lines.last == mode }
      }
      #expect(own.lines.count == 2)
      #expect(own.lines.last == "dark")
    }
  }

  @Test func theVariablesKeepWhatTheUserHas() throws {
    try TestSession.run { session in
      let duskctl = session.path("my prefix/bin/duskctl")
      try session.output(["install", "-D", Project.binaries + "/duskctl", duskctl])
      for name in ["libduskd-gtk3.so", "generic/a.so"] {
        try session.write("my prefix/lib/duskd/" + name, "")
      }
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

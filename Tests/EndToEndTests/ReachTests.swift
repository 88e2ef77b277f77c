import DBus
import DuskBus
import Harness
import Linux
import Testing

/// An app's reach comes from what its windows show.
@Suite(.enabled(if: Project.runsSlowTests, "run by make test")) struct ReachTests {
  static let app = "toolkit-probe.py"

  /// On a desktop where no toolkit follows the portal by itself.
  func withProbe(
    _ toolkit: String, _ arguments: [String] = [], variables: [String: String] = [:],
    files: [String: String] = [:], _ body: (TestSession, Child) throws -> Void
  ) throws {
    try TestSession.runBehindFront { session, _, _ in
      session.environment["XDG_CURRENT_DESKTOP"] = "sway"
      for (path, text) in files { try session.write("home/.config/" + path, text) }
      let app = try session.spawn(
        TestSession.probe(toolkit) + arguments, TestSession.adapters.merging(variables) { $1 })
      try session.wait(for: "the app") { app.lines.count >= 2 }
      try body(session, app)
    }
  }

  /// Pins the app dark. Returns the advice, having checked that every command gives the same.
  @discardableResult
  func expect(_ reach: String, in session: TestSession) throws -> String {
    try session.duskctl("set", "dark", "--app", Self.app)
    var row: Value?
    try session.wait(for: "the reach to be \(reach)") {
      row = try session.call("ListRunningApps")?.elements.first { $0["AppID"]?.string == Self.app }
      return row?["Reach"]?.string == reach
    }
    let advice = try #require(row?["Advice"]?.string)
    #expect(advice.isEmpty == (reach == "live"))
    for command in ["set dark --app " + Self.app, "apps", "doctor --app " + Self.app] {
      let child = try session.run(["duskctl"] + command.words)
      #expect(advice.isEmpty ? child.errors == "" : (child.output + child.errors).contains(advice))
    }
    #expect(try session.duskctl("apps", "--json").contains(#""advice":"\#(advice)""#))
    return advice
  }

  @Test(arguments: ["qt5", "qt6"]) func anAppThatWasDarkAlreadyHasNotChanged(toolkit: String) throws
  {
    try withProbe(toolkit, variables: ["PROBE_IS_DARK": "1"]) { session, _ in
      try expect("own-theme", in: session)
    }
  }

  @Test(arguments: TestSession.toolkits) func anAppThatChangesWhollyIsLive(toolkit: String) throws {
    try withProbe(toolkit, variables: ["PROBE_STYLE": "#caption { font-weight: bold; }"]) {
      session, app in
      try expect("live", in: session)
      #expect(app.lines.dropFirst() == ["light", "dark"])
    }
  }

  @Test(arguments: TestSession.toolkits) func paintThatHidesTextIsTakenBack(toolkit: String) throws
  {
    try withProbe(toolkit, variables: ["PROBE_STYLE": "#caption { color: #222; }"]) {
      session, app in
      let advice = try expect("own-theme", in: session)
      #expect(advice.contains("unreadable"))
      try session.wait(for: "its own colours") { app.lines.last == "light" }
      #expect(app.lines.dropFirst() == ["light", "dark", "light"])
      #expect(try session.run(["duskctl", "toggle", "--app", Self.app]).errors.contains(advice))
    }
  }

  @Test(arguments: ["qt5", "qt6"]) func aMenuBarLetsGoOfItsFirstPalette(toolkit: String) throws {
    let variables = ["PROBE_STYLE": "#caption { font-weight: bold; }", "PROBE_MENU_BAR": "1"]
    try withProbe(toolkit, variables: variables) { session, app in
      try expect("live", in: session)
      #expect(app.lines.last == "dark")
    }
  }

  @Test(arguments: TestSession.toolkits) func aMainAreaThatStaysIsPartial(toolkit: String) throws {
    let style = "#page { background: white; color: black; }"
    try withProbe(toolkit, variables: ["PROBE_STYLE": style]) { session, app in
      let advice = try expect("partial", in: session)
      #expect(advice.contains("main area"))
      #expect(app.lines.last == "dark")
    }
  }

  @Test(arguments: TestSession.toolkits) func aWhitePageInAViewerIsNoFault(toolkit: String) throws {
    let entry = "[Desktop Entry]\nExec=\(TestSession.probe("")[1])\nCategories=GTK;Viewer;\n"
    try withProbe(
      toolkit, variables: ["PROBE_STYLE": "#page { background: white; color: black; }"],
      files: ["../.local/share/applications/\(Self.app).desktop": entry]
    ) { session, app in
      try expect("live", in: session)
      #expect(app.lines.last == "dark")
    }
  }

  @Test func anAppThatIsKnownToEndInPatchesKeepsItsSide() throws {
    try TestSession.runBehindFront { session, _, _ in
      try session.duskctl("set", "dark", "--app", "audacity")
      let lines = try session.startApp("audacity").lines
      #expect(lines.first == "read 2")
      try session.write("home/.config/audacity/audacity.cfg", "[GUI]\nTheme=dark\n")
      #expect(try session.startApp("audacity").lines.first == "read 1")
    }
  }

  @Test(arguments: TestSession.toolkits) func paintThatLeavesPatchesIsTakenBack(toolkit: String)
    throws
  {
    let variables = [
      "PROBE_STYLE": "#panel { background: white; color: black; }", "PROBE_PANELS": "1",
    ]
    try withProbe(toolkit, variables: variables) {
      session, app in
      try expect("own-theme", in: session)
      try session.wait(for: "a whole window") { app.lines.last == "light" }
    }
  }

  @Test(arguments: ["gtk3", "qt5", "qt6"]) func onlyTheUsersQuestionHasAnAppDrawn(toolkit: String)
    throws
  {
    try withProbe(toolkit, variables: ["PROBE_TELLS_DRAWING": "1"]) { session, app in
      func drawings() throws -> Int {
        // All that it has printed has been read once this comes.
        try session.output(["true"])
        return app.lines.count { $0 == "drawn" }
      }
      try session.wait(for: "its first frame") { try drawings() > 0 }
      // This is what the tray and the window ask. The first answer waits for the app to settle.
      try session.call("ListRunningApps")
      let before = try drawings()
      #expect(try session.call("ListRunningApps")?.elements.count == 1)
      try session.duskctl("set", "dark", "--app", "another")
      #expect(try drawings() == before)
      try session.duskctl("apps")
      #expect(try drawings() == before + 1)
    }
  }

  /// A report waits for the app to settle, which it never would.
  @Test func anAppThatAnswersEachPaintIsLeftAloneAfterTheSecond() throws {
    try withProbe(
      "gtk3", variables: ["PROBE_TRIES_VARIANTS": "1"],
      files: ["../.themes/Adwaita-dark/gtk-3.0/gtk.css": "* { background: black; color: white; }"]
    ) { session, app in
      try session.duskctl("set", "dark", "--app", Self.app)
      try session.wait(for: "its answer") { app.lines.contains("tried") }
      try session.duskctl("apps")
      #expect(app.lines.count { $0 == "tried" } <= 4)
    }
  }

  @Test func aHugeStyleSheetThatImportsItselfHoldsNothingUp() throws {
    let sheet = "@import './gtk.css';\n" + String(repeating: "a { color: red; }\n", count: 220_000)
    try withProbe("gtk3") { session, _ in
      try session.write("home/.config/gtk-3.0/gtk.css", sheet)
      try expect("live", in: session)
      #expect(try !session.run(["duskctl", "doctor"]).output.contains("duskd-desktop"))
    }
  }

  @Test(arguments: ["gtk3", "gtk4"]) func aVariableDecides(toolkit: String) throws {
    try withProbe(toolkit, variables: ["GTK_THEME": "Adwaita"]) { session, app in
      let advice = try expect("own-theme", in: session)
      #expect(advice.contains("GTK_THEME"))
      #expect(app.lines.last == "light")
    }
  }

  @Test(arguments: ["3", "4"]) func theUsersStyleSheetDecides(version: String) throws {
    let sheet = "gtk-\(version).0/gtk.css"
    try withProbe("gtk" + version, files: [sheet: "window { background: white; color: black; }"]) {
      session, app in
      let advice = try expect("own-theme", in: session)
      #expect(advice.contains(sheet))
      #expect(app.lines.last == "light")
    }
  }

  @Test(arguments: ["gtk3", "gtk4"]) func anAppThatAsksForLightKeepsIt(toolkit: String) throws {
    try withProbe(toolkit, ["gtk-application-prefer-dark-theme", "false"]) { session, app in
      let advice = try expect("own-theme", in: session)
      #expect(advice.contains("preferences"))
      #expect(app.lines.dropFirst() == ["light"])
    }
  }

  @Test(arguments: ["3", "4"]) func aPreferenceInSettingsIniIsOverruled(version: String) throws {
    let settings = "[Settings]\ngtk-application-prefer-dark-theme=1\n"
    try withProbe("gtk" + version, files: ["gtk-\(version).0/settings.ini": settings]) {
      session, app in
      #expect(app.lines.last == "dark")
      try session.duskctl("set", "light", "--app", Self.app)
      try session.wait(for: "light") { app.lines.last == "light" }
      try session.duskctl("set", "follow", "--app", Self.app)
      try session.wait(for: "its usual dark") { app.lines.last == "dark" }
    }
  }

  @Test(arguments: ["3", "4"]) func highContrastIsNeverTakenAway(version: String) throws {
    let files = [
      "gtk-\(version).0/settings.ini": "[Settings]\ngtk-theme-name=Stark-Contrast\n",
      "../.themes/Stark-Contrast/gtk-\(version).0/gtk.css":
        "* { background: white; color: black; }",
    ]
    try withProbe("gtk" + version, files: files) { session, app in
      let advice = try expect("own-theme", in: session)
      #expect(advice.contains("high contrast"))
      #expect(app.lines.dropFirst() == ["light"])
    }
  }

  @Test func aKnownAppHasItsAdviceUntilThatIsTaken() throws {
    try TestSession.runBehindFront { session, _, _ in
      try session.installApp("org.gnome.Console")
      try session.write(
        "share/glib-2.0/schemas/console.gschema.xml",
        """
        <schemalist><schema id="org.gnome.Console" path="/org/gnome/Console/">
        <key name="theme" type="s"><default>'night'</default></key></schema></schemalist>
        """)
      try session.output(["glib-compile-schemas", session.path("share/glib-2.0/schemas")])
      let set = "duskctl set light --app org.gnome.Console".words
      #expect(try session.run(set).errors.contains("in its main menu"))
      try session.output(["dconf", "write", "/org/gnome/Console/theme", "'auto'"])
      #expect(try session.run(set).errors == "")
    }
  }
}

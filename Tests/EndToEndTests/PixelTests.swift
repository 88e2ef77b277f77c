import DBus
import DuskBus
import DuskCore
import Harness
import Linux
import Testing

/// Real apps under Xvfb, started plainly, with the real portal behind the front.
@Suite struct PixelTests {
  /// Forced at launch, unmoved by the system, flipped, alive through a restart, and following again.
  func proveObedience(
    of id: String, _ command: [String], title: String, _ session: TestSession, _ daemon: Child
  ) throws {
    try session.setDesktop("prefer-light")
    try session.duskctl("set", "dark", "--app", id)
    let app = try session.spawn(TestSession.offline + command)
    let window = try session.window(title)
    try session.waitFor(window, toBe: "dark")

    try session.duskctl("set", "light", "--app", id)
    try session.waitFor(window, toBe: "light")
    // An app with no override shows when the system's change has had time to reach the screen.
    try session.spawn(TestSession.adwaitaApp("Witness"))
    let witness = try session.window("^Witness$", x: 700)
    try session.waitFor(witness, toBe: "light")
    try session.setDesktop("prefer-dark")
    try session.waitFor(witness, toBe: "dark")
    #expect(try session.shade(of: window) == "light")

    daemon.stop()
    try session.startDaemon()
    try session.waitForFront()
    #expect(try session.shade(of: window) == "light")
    try session.duskctl("set", "follow", "--app", id)
    try session.waitFor(window, toBe: "dark")
    try session.setDesktop("default")
    try session.waitFor(window, toBe: "light")
    #expect(app.status == nil)
  }

  @Test func libadwaita() throws {
    try TestSession.runBehindFront { session, daemon, _ in
      // Under another name than the witness.
      try session.output(["cp", TestSession.adwaitaApp("")[1], session.path("pinned")])
      let command = ["python3", session.path("pinned"), "App"]
      try proveObedience(of: "pinned", command, title: "^App$", session, daemon)
    }
  }

  @Test(
    .enabled(if: Project.runsBrowserTests, "run by make test-browsers"),
    arguments: ["firefox-esr", "chromium"])
  func browser(id: String) throws {
    try TestSession.runBehindFront { session, daemon, _ in
      try proveObedience(of: id, session.browser(id), title: "^Page", session, daemon)
    }
  }

  @Test(.enabled(if: Project.runsBrowserTests, "run by make test-browsers"))
  func aBrowserAndAnAppFollowTheSessionAndTheSchedule() throws {
    try TestSession.runDesktop { session in
      let clock = try TestClock(session)
      try session.startDaemon(clock.variables.merging(["DISPLAY": ""]) { $1 })
      try session.setOverride("dark")
      try session.startPortalBehindFront()
      try session.waitForFront()
      try session.spawn(TestSession.offline + session.browser("firefox-esr"))
      let firefox = try session.window("^Page")
      try session.spawn(TestSession.adwaitaApp("Plain"))
      let windows = [firefox, try session.window("^Plain$", x: 700)]
      let app = try PortalListener(session)
      for window in windows { try session.waitFor(window, toBe: "dark") }

      try session.schedule(lightIn: -3600, darkIn: 3600, from: clock.now)
      try session.setDesktop("prefer-dark")
      try session.waitForProperty("SystemScheme", toBe: "dark")
      try session.waitForNextSwitch(toBeAt: clock.now + 3600)
      try session.setOverride("follow")
      for window in windows { try session.waitFor(window, toBe: "light") }
      try clock.advance(by: 3600)
      for window in windows { try session.waitFor(window, toBe: "dark") }
      #expect(app.schemes == [2, 1])
    }
  }

  @Test func twoCopiesOfOneAppSideBySide() throws {
    try TestSession.runBehindFront { session, _, _ in
      for (index, scheme) in ["light", "dark"].enumerated() {
        try session.duskctl("set", scheme, "--app", scheme)
        try session.spawn(
          TestSession.offline + ["duskctl", "run", "--app", scheme, "gnome-calculator"])
        let window = try session.window("^Calculator$", x: 365 * index)
        try session.output([
          "xdotool", "set_window", "--name", scheme, window, "mousemove", "999", "599",
        ])
        try session.waitFor(window, toBe: scheme)
      }
    }
  }

  @Test func aFileChooserPassesThrough() throws {
    try TestSession.runBehindFront { session, _, _ in
      let app = try session.connect()
      var chooser = Endpoint.portal
      chooser.interface = "org.freedesktop.portal.FileChooser"
      let handle = try app.wait(
        chooser, "SaveFile",
        [
          .string(""), .string("Choose"),
          .variants([
            ("current_name", .string("chosen")),
            ("current_folder", .array(of: "y", (session.path("home") + "\0").utf8.map(Value.byte))),
          ]),
        ], timeout: .seconds(60))
      var response: Value?
      let request = Endpoint(
        name: chooser.name, path: try #require(handle[0].objectPath),
        interface: "org.freedesktop.portal.Request")
      session.keep(app.subscribe(request, "Response") { response = $1[1]["uris"] })
      let window = try session.window("^Choose$")
      try session.waitFor(window, toBe: "light")
      try session.output(["xdotool", "windowfocus", "--sync", window])
      try session.wait(for: "the chosen file", within: .seconds(60)) {
        try session.run(["xdotool", "key", "Return", "sleep", "0.2"])
        return response != nil
      }
      #expect(response == .strings(["file://" + session.path("home/chosen")]))
    }
  }
}

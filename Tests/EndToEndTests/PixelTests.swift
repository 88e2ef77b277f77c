import DBus
import DuskBus
import DuskCore
import Harness
import Posix
import Testing

/// Real apps under Xvfb, with the real portal.
@Suite struct PixelTests {
  /// Forced at launch, unmoved by the system, flipped, alive through a restart, and following again.
  func proveObedience(_ session: TestSession, _ command: [String], title: String) throws {
    try session.setDesktop("prefer-light")
    let daemon = try session.startDaemon()
    try session.duskctl("set", "dark", "--app", "app")
    let app = try session.spawn(
      TestSession.offline + ["duskctl", "run", "--app", "app", "--"] + command)
    let window = try session.window(title)
    try session.waitFor(window, toBe: "dark")

    try session.duskctl("set", "light", "--app", "app")
    try session.waitFor(window, toBe: "light")
    // A plainly started app shows when the system's change has had time to reach the screen.
    try session.spawn(TestSession.adwaitaApp("Witness"))
    let witness = try session.window("^Witness$", x: 700)
    try session.waitFor(witness, toBe: "light")
    try session.setDesktop("prefer-dark")
    try session.waitFor(witness, toBe: "dark")
    #expect(try session.shade(of: window) == "light")

    daemon.stop()
    try session.startDaemon()
    #expect(try session.shade(of: window) == "light")
    try session.duskctl("set", "follow", "--app", "app")
    try session.waitFor(window, toBe: "dark")
    try session.setDesktop("default")
    try session.waitFor(window, toBe: "light")
    #expect(app.status == nil)
  }

  @Test func libadwaita() throws {
    try TestSession.runDesktop {
      try proveObedience($0, TestSession.adwaitaApp("App"), title: "^App$")
    }
  }

  @Test(
    .enabled(if: Project.runsBrowserTests, "run by make test-browsers"),
    arguments: ["firefox", "chromium"])
  func browser(name: String) throws {
    try TestSession.runDesktop { try proveObedience($0, $0.browser(name), title: "^Page") }
  }

  @Test func twoCopiesOfOneAppSideBySide() throws {
    try TestSession.runDesktop { session in
      try session.startDaemon()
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

  @Test func aFileChooserAndASecretPassThrough() throws {
    try TestSession.runDesktop { session in
      let app = try RelayedApp(session)
      var chooser = Endpoint.portal
      chooser.interface = "org.freedesktop.portal.FileChooser"
      let handle = try app.connection.wait(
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
      session.keep(app.connection.subscribe(request, "Response") { response = $1[1]["uris"] })
      let window = try session.window("^Choose$")
      try session.waitFor(window, toBe: "light")
      try session.output(["xdotool", "windowfocus", "--sync", window])
      try session.wait(for: "the chosen file", within: .seconds(60)) {
        try session.run(["xdotool", "key", "Return", "sleep", "0.2"])
        return response != nil
      }
      #expect(response == .strings(["file://" + session.path("home/chosen")]))

      try session.spawn([
        "sh", "-c", "printf key | gnome-keyring-daemon --foreground --unlock --components=secrets",
      ])
      try session.wait(for: "the keyring") { try session.isOwned("org.freedesktop.secrets") }
      let secret = "printf hush | secret-tool store --label=test a b && secret-tool lookup a b"
      #expect(try session.output(["duskctl", "run", "sh", "-c", secret]) == "hush")
    }
  }
}

import DBus
import DuskCore
import Linux

extension TestSession {
  /// A session with an X server, in which the real portal, its GTK backend and dconf start on demand.
  package static func runDesktop(_ body: (TestSession) throws -> Void) throws {
    try run(on: nil) { session in
      try session.startDesktop()
      try body(session)
    }
  }

  package func startDesktop() throws {
    let server = try spawn([
      "Xvfb", "-displayfd", "1", "-screen", "0", "1000x600x24", "-nolisten", "tcp", "-noreset",
    ])
    try wait(for: "Xvfb") { server.output.hasSuffix("\n") }
    environment.variables.merge([
      "DISPLAY": ":" + server.output.trimmed, "XDG_CURRENT_DESKTOP": "GNOME",
      "XDG_DATA_DIRS": "\(root)/share:/usr/share", "NO_AT_BRIDGE": "1", "GTK_A11Y": "none",
      "GSK_RENDERER": "cairo", "GIO_USE_VFS": "local",
    ]) { $1 }
    // GNOME's own backend may be installed, and needs its shell.
    try write("share/xdg-desktop-portal/portals.conf", "[preferred]\ndefault=gtk\n")
    for name in [
      "org.freedesktop.portal.Desktop", "org.freedesktop.impl.portal.desktop.gtk",
      "org.freedesktop.impl.portal.PermissionStore", "ca.desrt.dconf",
    ] {
      try Files.replaceLink(
        path("services/\(name).service"), target: "/usr/share/dbus-1/services/\(name).service")
    }
    try start(.daemon)
  }

  /// Flips the desktop's own switch: `default`, `prefer-dark` or `prefer-light`.
  package func setDesktop(_ value: String) throws {
    try output(["gsettings", "set", "org.gnome.desktop.interface", "color-scheme", value])
  }

  /// The process behind a name on this session's own bus.
  package func processID(of name: BusName) throws -> Int32 {
    let reply = try client().wait(.bus, "GetConnectionUnixProcessID", [.string(name.description)])
    guard let pid = reply.first?.uint32 else { throw Failure("\(name) has no process") }
    return Int32(pid)
  }
}

extension TestSession {
  /// Waits for a window with that title, and puts it at `x`, `y`.
  @discardableResult
  package func window(_ title: String, x: Int = 0, y: Int = 0) throws -> String {
    var id = ""
    try wait(for: "a window named \(title)", within: .seconds(90)) {
      id = try run(["xdotool", "search", "--onlyvisible", "--name", title]).lines.first ?? ""
      return !id.isEmpty
    }
    try output(["xdotool", "windowmove", id, "\(x)", "\(y)"])
    return id
  }

  /// What a window's pixels show: "dark" or "light", or nil while it is blank.
  package func shade(of window: String) throws -> String? {
    let figures = try run([
      "import", "-silent", "-window", window, "-colorspace", "Gray", "-format",
      "%[fx:mean] %[fx:standard_deviation]", "info:",
    ]).output.words.compactMap(Double.init)
    guard figures.count == 2, figures[1] > 0.005, figures[0] > 0.04 else { return nil }
    return figures[0] < 0.35 ? "dark" : figures[0] > 0.7 ? "light" : nil
  }

  package func waitFor(_ window: String, toBe expected: String) throws {
    try wait(for: "window \(window) to be \(expected)", within: .seconds(60)) {
      try shade(of: window) == expected
    }
  }

  package func click(_ x: Int, _ y: Int, button: Int = 1) throws {
    try output(["xdotool", "mousemove", "\(x)", "\(y)", "click", "\(button)"])
  }
}

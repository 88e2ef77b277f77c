import DBus
import DuskCore
import Posix

extension Session {
  /// A session with an X server, in which the real portal, its GTK backend and dconf start on demand.
  package static func runDesktop(_ body: (Session) throws -> Void) throws {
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

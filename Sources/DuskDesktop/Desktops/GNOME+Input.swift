import DBus
import DuskBus
import Linux

extension GNOME {
  package func focusedProcess() throws -> Int32? {
    guard session.isRunning(Endpoint.desktopScript.name) else {
      guard session.display["WAYLAND_DISPLAY"] != nil else {
        return try focusedProcessOnX11()
      }
      throw InputError(
        translated(
          "GNOME tells the focused window only to duskd's extension; run 'duskctl enable', see that extensions are on, and log in again"
        ))
    }
    let pid = try session.bus?.wait(.windows, "AskScriptForFocus").first?.int32
    return pid.flatMap { $0 > 0 ? $0 : nil }
  }

  package func awaitPause(of length: Duration) throws {
    let monitor = Endpoint(
      name: "org.gnome.Mutter.IdleMonitor", path: "/org/gnome/Mutter/IdleMonitor/Core",
      interface: "org.gnome.Mutter.IdleMonitor")
    try awaitPause(of: length) {
      (try? session.bus?.wait(monitor, "GetIdletime"))?.first?.uint64.map { .milliseconds($0) }
    }
  }
}

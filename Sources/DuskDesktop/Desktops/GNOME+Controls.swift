import DBus
import DuskBus
import Linux

// The keys and the windows' menu come from the extension in Sources/Plugins.
extension GNOME {
  private static let uuid = "duskd@duskd.local"
  private static let extensions = GSettingsKey(
    schema: "org.gnome.shell", name: "enabled-extensions")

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

  package func addControls(duskctl: String) throws -> [String] {
    guard
      session.folders.allData.contains(where: {
        Files.exists("\($0)/gnome-shell/extensions/\(Self.uuid)")
      }),
      session.isRunning("org.gnome.Shell")
    else { return [] }
    let enabled = session.gsettings.list(Self.extensions)
    if !enabled.contains(Self.uuid) {
      try session.gsettings.setList(Self.extensions, to: enabled + [Self.uuid])
    }
    if session.gsettings.isOn(
      GSettingsKey(schema: "org.gnome.shell", name: "disable-user-extensions"))
    {
      return [
        translated(
          "Extensions are off in GNOME, so the keys and the windows' menu wait until you turn them on."
        )
      ]
    }
    let hasStarted = EventLoop().keepAsking(atMost: .milliseconds(500)) {
      session.isRunning(Endpoint.desktopScript.name)
    }
    return hasStarted
      ? [] : [translated("The keys and the windows' menu come with your next login.")]
  }

  package func removeControls() throws {
    let enabled = session.gsettings.list(Self.extensions)
    guard enabled.contains(Self.uuid) else { return }
    try session.gsettings.setList(Self.extensions, to: enabled.filter { $0 != Self.uuid })
  }

  /// The shell refuses its own keys, but gets the user's custom ones only after ours.
  package func shortcutsInUse() -> Set<Shortcut> {
    let (schema, settings) = ("org.gnome.settings-daemon.plugins.media-keys", session.gsettings)
    let builtIn = settings.keys(of: schema).flatMap(settings.list)
    let custom = settings.list(GSettingsKey(schema: schema, name: "custom-keybindings")).compactMap
    {
      settings.value(
        of: GSettingsKey(schema: schema + ".custom-keybinding", folder: $0, name: "binding"))?.name
    }
    return Set(Shortcut.allCases.filter { (custom + builtIn).contains(where: $0.matches) })
  }
}

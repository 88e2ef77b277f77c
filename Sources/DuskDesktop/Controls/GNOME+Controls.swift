import DBus
import DuskBus
import DuskCore
import Linux

// The keys and the windows' menu come from the extension in Sources/Plugins.
extension GNOME {
  private static let uuid = "duskd@duskd.local"
  private static let shell = Endpoint("org.gnome.Shell", interface: "org.gnome.Shell.Extensions")
  private static let enabled = ofShell("enabled-extensions")
  /// It outranks the other list.
  private static let disabled = ofShell("disabled-extensions")
  private static let mediaKeys = "org.gnome.settings-daemon.plugins.media-keys"
  /// The shell's number for an extension that has thrown.
  private static let errorState = 3.0

  package func startScript() throws {
    guard metadata != nil, session.isRunning(Self.shell.name) else { return }
    try setListed(false, in: Self.disabled)
    try setListed(true, in: Self.enabled)
    // The shell looks for new extensions only as it starts.
    guard info?["state"] != nil else { return }
    session.wait { script().state != .awaitsLogin }
  }

  package func script() -> (state: Controls.Script, detail: String) {
    // Other desktops have GNOME among their names, too.
    guard session.isRunning(Self.shell.name) else { return (.unneeded, "") }
    guard let metadata else { return (.notInstalled, "") }
    let settings = session.gsettings
    guard settings.list(Self.enabled).contains(Self.uuid),
      !settings.list(Self.disabled).contains(Self.uuid)
    else { return (.off, "") }
    if heldKeys != nil { return (.running, "") }
    if settings.isOn(Self.ofShell("disable-user-extensions")) { return (.allExtensionsOff, "") }
    if let info, info["state"]?.double == Self.errorState {
      return (.failed, info["error"]?.string ?? "")
    }
    let release = session.bus?.property("ShellVersion", of: Endpoint("org.gnome.Shell"))?.string
    guard let version = release?.parts(".").first else { return (.failed, "") }
    let fits =
      JSON(metadata)?["shell-version"].items.contains { $0.string == version } == true
      || settings.isOn(Self.ofShell("disable-extension-version-validation"))
    return fits ? (.awaitsLogin, "") : (.unfit, version)
  }

  package func inverter() -> Controls.Inverter {
    session.isRunning(Self.shell.name) ? .awaitsLogin : .unsupported
  }

  package func bindings(around candidates: [Chord]) -> [KeyBinding] {
    let settings = session.gsettings
    let list = GSettingsKey(schema: Self.mediaKeys, name: "custom-keybindings")
    let custom = settings.list(list).compactMap { folder in
      func text(_ name: String) -> String {
        let schema = Self.mediaKeys + ".custom-keybinding"
        return settings.usersValue(of: GSettingsKey(schema: schema, folder: folder, name: name))
          ?? ""
      }
      return Chord(text("binding")).map { KeyBinding($0, for: Shortcut(doneBy: text("command"))) }
    }
    let ours = zip(Shortcut.allCases, heldKeys ?? []).compactMap { shortcut, accelerator in
      Chord(accelerator).map { KeyBinding($0, for: shortcut, isOurs: true) }
    }
    let schemas = ["desktop.wm", "shell", "mutter", "mutter.wayland"].map {
      "org.gnome.\($0).keybindings"
    }
    return ours + custom + settings.bindings(in: schemas + [Self.mediaKeys])
  }

  /// The extension takes keys from the daemon alone, which has the same plan.
  package func bind(_ keys: [Shortcut: Chord]) throws {
    try session.bus?.wait(.desktopScript, "RenewKeys")
  }

  package func edit(for keys: [(Shortcut, Chord)]) -> (place: String, lines: [String])? {
    session.isRunning(Self.shell.name) ? nil : ("", [])
  }

  package func removeControls() throws {
    for list in [Self.enabled, Self.disabled] { try setListed(false, in: list) }
  }

  private var metadata: String? {
    session.folders.allData.lazy
      .compactMap { Files.text("\($0)/gnome-shell/extensions/\(Self.uuid)/metadata.json") }.first
  }

  private var info: Value? {
    try? session.bus?.wait(Self.shell, "GetExtensionInfo", [.string(Self.uuid)]).first
  }

  /// Nil unless this release's extension runs.
  private var heldKeys: [String]? {
    let reply = try? session.bus?.wait(.desktopScript, "GetKeys", autoStart: false)
    return reply?.first?.elements.compactMap(\.string)
  }

  private func setListed(_ isListed: Bool, in list: GSettingsKey) throws {
    let names = session.gsettings.list(list)
    guard names.contains(Self.uuid) != isListed else { return }
    try session.gsettings.setList(
      list, to: isListed ? names + [Self.uuid] : names.filter { $0 != Self.uuid })
  }

  private static func ofShell(_ name: String) -> GSettingsKey {
    GSettingsKey(schema: "org.gnome.shell", name: name)
  }
}

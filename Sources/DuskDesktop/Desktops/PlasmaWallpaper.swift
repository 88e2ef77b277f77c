import DBus
import DuskCore
import Linux

/// The shell keeps it in memory and would write it over ours, so it is set by a script in there.
/// Plasma's own tool does the same, but cannot take every file's name.
struct PlasmaWallpaper: StoredName {
  static let shell = Endpoint(
    name: "org.kde.plasmashell", path: "/PlasmaShell", interface: "org.kde.PlasmaShell")
  private static let plugin = "org.kde.image"
  private static let part = FilePart("plasma-org.kde.plasma.desktop-appletsrc") {
    $0.name == "wallpaperplugin" || $0.name == "Image" && $0.group.hasSuffix("[\(plugin)][General")
  }

  /// Whether the user has picked neither a picture nor another kind of wallpaper.
  static func isStock(_ value: RoleValue) -> Bool {
    value.keys.values.allSatisfy { $0 == "wallpaperplugin=" + plugin }
  }

  func read(in session: DesktopSession) throws -> RoleValue? {
    let keys = try Self.part.read(in: session)
    let image = keys.values.compactMap { $0.after(prefix: "Image=") }.min().map(KeyFile.unescape)
    let name = image.map { $0.pathOfFileURI ?? $0 } ?? stockPicture(in: session)
    return RoleValue(name: name ?? "", keys: keys)
  }

  func set(_ path: String, in session: DesktopSession) throws {
    try show(path.asFileURI, by: Self.plugin, onDesktops: "true", in: session)
    try session.wait { try read(in: session)?.name == path }
  }

  func restore(_ value: RoleValue, in session: DesktopSession) throws {
    if session.isRunning(Self.shell.name) {
      func saved(_ name: String, _ group: String) -> String {
        let line = value.keys[Self.part.place(.init(group: "Containments][" + group, name: name))]
        return KeyFile.unescape(line?.cut(at: "=")?.after ?? "")
      }
      let before = try Self.part.read(in: session)
      for id in value.keys.keys.compactMap({ $0.parts("[").last.flatMap { Int($0) } }) {
        try show(
          saved("Image", "\(id)][Wallpaper][\(Self.plugin)][General"),
          by: saved("wallpaperplugin", "\(id)"), onDesktops: "desktop.id == \(id)", in: session)
      }
      try session.wait { try Self.part.read(in: session) != before }
    }
    // A script cannot unset a key.
    try Self.part.restore(value.keys, in: session)
  }

  private func show(
    _ image: String, by plugin: String, onDesktops condition: String, in session: DesktopSession
  ) throws {
    func quoted(_ text: String) -> String {
      "'\(text.escaping(["\\": "\\\\", "'": "\\'", "\n": "\\n"]))'"
    }
    let script = """
      for (const desktop of desktops().filter(desktop => \(condition))) {
        desktop.currentConfigGroup = ['Wallpaper', '\(Self.plugin)', 'General'];
        desktop.writeConfig('Image', \(quoted(image)));
        desktop.wallpaperPlugin = \(quoted(plugin));
      }
      """
    try session.bus?.wait(Self.shell, "evaluateScript", [.string(script)], timeout: .seconds(10))
  }

  /// The one that the global theme names.
  private func stockPicture(in session: DesktopSession) -> String? {
    let defaults = session.themes.path(of: session.folders.globalTheme, .globalTheme)
      .flatMap { KeyFile(path: $0 + "/contents/defaults") }
    guard let name = defaults?["Wallpaper", "Image"] else { return nil }
    return session.folders.allData.map { "\($0)/wallpapers/\(name)" }.first(where: Files.exists)
  }
}

import DuskCore
import Linux

// Plasma's accent colour is in no colour scheme. Its tool works it in as it applies one.
extension DesktopSession {
  /// Empty for none.
  var accent: String { folders.kdeSetting("General", "AccentColor") ?? "" }

  /// It needs no display.
  static func commandToApply(colors name: String) -> [String] {
    ["plasma-apply-colorscheme", "-platform", "offscreen", "--", name]
  }

  /// A copy of a side's colour scheme with the accent, or else the scheme itself.
  func withAccent(colorsAt path: String, for side: Scheme) -> String {
    guard let color = RGB(inTheme: accent), let revision = Files.revision(of: path),
      let folder = try? folders.privateRuntimeFolder("duskd/colors-" + side.rawValue)
    else { return path }
    // Apps read a file only once, so other colours need another name.
    let stamp = (color.digits + revision.map { String($0, radix: 36) }).joined()
    let copy = "\(folder)/\(stamp)-\(path.baseName)"
    guard !Files.exists(copy) else { return copy }
    do {
      for name in Files.names(in: folder) { try Files.remove("\(folder)/\(name)") }
      let settings = folder + "/kdeglobals"
      let text = "[General]\nAccentColor=\(color.hex)\nColorScheme=none\n"
      try Files.replace(settings, with: text.rawBytes, durably: false)
      let apart = [
        "XDG_CONFIG_HOME": folder, "XDG_CONFIG_DIRS": folder,
        "DBUS_SESSION_BUS_ADDRESS": "disabled:",
      ]
      try run(Self.commandToApply(colors: path), in: environment.adding(apart))
      guard KeyFile(path: settings)?["Colors:Window", "BackgroundNormal"] != nil else {
        return path
      }
      try Files.move(settings, to: copy)
      return copy
    } catch {
      Log.warning("apps with an override lack the accent colour: \(error)")
      return path
    }
  }
}

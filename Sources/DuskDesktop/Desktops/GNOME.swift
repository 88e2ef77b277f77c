import DuskBus
import DuskCore
import Linux

package struct GNOME: GNOMEKeys {
  package let session: DesktopSession
  package let facts = DesktopFacts.gnome
  package let wallpaperCount = 2
}

private let keys: [Role: GSettingsKey] = [
  .scheme: .colorScheme, .gtkTheme: .gtkTheme, .iconTheme: .iconTheme, .cursorTheme: .cursorTheme,
]
/// GNOME has a wallpaper for each side.
private let wallpapers: [Scheme: GSettingsKey] = [
  .light: GSettingsKey(schema: "org.gnome.desktop.background", name: "picture-uri"),
  .dark: GSettingsKey(schema: "org.gnome.desktop.background", name: "picture-uri-dark"),
]
private let highContrast = GSettingsKey(
  schema: "org.gnome.desktop.a11y.interface", name: "high-contrast")

/// A desktop whose look is in GNOME's keys.
protocol GNOMEKeys: Desktop {}

extension GNOMEKeys {
  package func picture(of wallpaper: RoleValue, on side: Scheme) -> String? {
    wallpapers[side].flatMap { wallpaper.keys[$0.path] ?? session.gsettings.value(of: $0)?.name }?
      .pathOfFileURI
  }

  /// So that the shell and each app repaint once. Which wallpaper shows depends on the others.
  package var steps: [[Role]] { [Role.allCases.filter { $0 != .wallpaper }, [.wallpaper]] }

  package func read() throws -> Look {
    session.gsettings.apply()
    var look = keys.compactMapValues(session.gsettings.value(of:))
    guard let scheme = look[.scheme]?.name else {
      throw InputError("GSettings has no color-scheme; it needs gsettings-desktop-schemas 42")
    }
    look[.scheme]?.scheme = SystemScheme(colorSchemeKey: scheme)
    var wallpaper = RoleValue(name: "", keys: [:])
    for (side, key) in wallpapers {
      wallpaper.keys[key.path] = session.gsettings.usersValue(of: key)
      if side == look.side { wallpaper.name = wallpaper.keys[key.path]?.pathOfFileURI ?? "" }
    }
    look[.wallpaper] = wallpaper
    return look
  }

  package func partner(of own: RoleValue, _ role: Role, for side: Scheme) -> String? {
    guard role != .scheme else { return side.colorSchemeKey(replacing: own.name) }
    return role.hasVariants ? themes.partner(of: own.name, role, for: side) : nil
  }

  package func set(_ role: Role, to name: String, for side: Scheme) throws {
    if let key = keys[role] { try session.gsettings.prepare(key, to: name) }
    guard role == .wallpaper, let key = wallpapers[side] else { return }
    guard wallpaperCount > 0 else {
      throw InputError("another program draws it here; switch it with a link and a hook")
    }
    try session.gsettings.prepare(key, to: name.asFileURI)
  }

  package func restore(_ role: Role, to value: RoleValue) throws {
    for key in keys[role].map({ [$0] }) ?? Array(wallpapers.values) {
      try session.gsettings.prepare(key, to: value.keys[key.path])
    }
  }

  package func reservedRoles() -> Set<Role> {
    session.gsettings.isOn(highContrast) ? [.gtkTheme, .iconTheme] : []
  }
}

// The values of GNOME's `color-scheme`, which other desktops have taken over.

extension SystemScheme {
  init(colorSchemeKey name: String) {
    self = name.after(prefix: "prefer-").flatMap(SystemScheme.init) ?? .noPreference
  }

  var colorSchemeKey: String { scheme.map { "prefer-" + $0.rawValue } ?? "default" }
}

extension Scheme {
  /// Nil if `name` is on this side already. Light is `default`, since `prefer-light` turns GNOME's
  /// top bar white.
  func colorSchemeKey(replacing name: String) -> String? {
    guard SystemScheme(colorSchemeKey: name).side != self else { return nil }
    return (self == .dark ? SystemScheme.dark : .noPreference).colorSchemeKey
  }
}

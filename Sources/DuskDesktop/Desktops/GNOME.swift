import DBus
import DuskBus
import DuskCore
import Linux

package struct GNOME: Desktop {
  private static let keys: [Role: GSettingsKey] = [
    .scheme: .colorScheme, .gtkTheme: .gtkTheme, .iconTheme: .iconTheme, .cursorTheme: .cursorTheme,
  ]
  /// GNOME has a wallpaper for each side.
  private static let wallpapers: [Scheme: GSettingsKey] = [
    .light: GSettingsKey(schema: "org.gnome.desktop.background", name: "picture-uri"),
    .dark: GSettingsKey(schema: "org.gnome.desktop.background", name: "picture-uri-dark"),
  ]
  private static let highContrast = GSettingsKey(
    schema: "org.gnome.desktop.a11y.interface", name: "high-contrast")

  package let facts = DesktopFacts.gnome
  package let wallpaperCount = 2
  /// So that the shell and each app repaint once.
  package let steps = [Role.allCases]

  package func rivals(in session: DesktopSession) -> [String] {
    let extensions = Endpoint(
      name: "org.gnome.Shell", path: "/org/gnome/Shell", interface: "org.gnome.Shell.Extensions")
    let info = try? session.bus?.wait(
      extensions, "GetExtensionInfo", [.string("nightthemeswitcher@romainvigier.fr")],
      timeout: .seconds(2), autoStart: false)
    return info?.first?["state"]?.double == 1 ? ["Night Theme Switcher"] : []
  }

  package func read(in session: DesktopSession) throws -> Look {
    session.gsettings.apply()
    var look = Self.keys.compactMapValues(session.gsettings.value(of:))
    guard let scheme = look[.scheme]?.name else {
      throw InputError("GSettings has no color-scheme; it needs gsettings-desktop-schemas 42")
    }
    look[.scheme]?.scheme = SystemScheme(colorSchemeKey: scheme)
    var wallpaper = RoleValue(name: "", keys: [:])
    for (side, key) in Self.wallpapers {
      wallpaper.keys[key.path] = session.gsettings.usersValue(of: key)
      if side == look.side { wallpaper.name = wallpaper.keys[key.path]?.pathOfFileURI ?? "" }
    }
    look[.wallpaper] = wallpaper
    return look
  }

  package func partner(
    of own: RoleValue, _ role: Role, for side: Scheme, in session: DesktopSession
  )
    -> String?
  {
    switch role {
    case .scheme:
      side.colorSchemeKey(replacing: own.name)
    case .gtkTheme, .iconTheme:
      session.themes.partner(of: own.name, role, for: side)
    case .globalTheme, .style, .colors, .frameTheme, .panelTheme, .cursorTheme, .wallpaper:
      nil
    }
  }

  package func set(_ role: Role, to name: String, for side: Scheme, in session: DesktopSession)
    throws
  {
    if let key = Self.keys[role] { try session.gsettings.prepare(key, to: name) }
    if role == .wallpaper, let key = Self.wallpapers[side] {
      try session.gsettings.prepare(key, to: name.asFileURI)
    }
  }

  package func restore(_ role: Role, to value: RoleValue, in session: DesktopSession) throws {
    for key in Self.keys[role].map({ [$0] }) ?? Array(Self.wallpapers.values) {
      try session.gsettings.prepare(key, to: value.keys[key.path])
    }
  }

  package func reservedRoles(in session: DesktopSession) -> Set<Role> {
    session.gsettings.isOn(Self.highContrast) ? [.gtkTheme, .iconTheme] : []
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

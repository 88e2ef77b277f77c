import DBus
import DuskBus
import DuskCore
import Linux

/// Plasma's tools set a theme by its name. But the user's own colours may have no name that still
/// resolves, so they are put back line by line, with the signals that those tools send.
package struct Plasma: Desktop {
  private static let gtkConfig = Endpoint(
    name: "org.kde.GtkConfig", path: "/GtkConfig", interface: "org.kde.GtkConfig")

  private static let colors = FilePart("kdeglobals") { key in
    key.group.hasPrefix("Colors:") || key.group.hasPrefix("ColorEffects:")
      || key.group == "WM" && key.name != "activeFont"
      || key.group == "General" && ["ColorScheme", "ColorSchemeHash"].contains(key.name)
      || key.group == "KDE" && ["contrast", "frameContrast"].contains(key.name)
  }
  /// A login moves the name here.
  private static let defaultColors = FilePart("kdedefaults/kdeglobals", "General", "ColorScheme")
  private static let icons = FilePart("kdeglobals", "Icons", "Theme")
  /// Which global theme Plasma says that it has. From 6.5, its Dark Mode switch shows this. Where
  /// the two differ, the next login applies the first.
  private static let label = FilePart("kdeglobals", "KDE", "LookAndFeelPackage")
  private static let appliedLabel = FilePart(whole: "kdedefaults/package")

  private static let parts: [Role: [FilePart]] = [
    .scheme: [label, appliedLabel], .colors: [defaultColors, colors], .iconTheme: [icons],
    .cursorTheme: [FilePart("kcminputrc", "Mouse", "cursorTheme")],
    // It writes its own values as defaults, and takes away those of the user's that would hide them.
    .globalTheme: ["kdeglobals", "kcminputrc", "ksplashrc", "kwinrc", "plasmarc"].map { file in
      FilePart("kdedefaults/" + file) { $0.name != "ColorScheme" }
    },
    .style: [
      FilePart("kdeglobals", "KDE", "widgetStyle"), FilePart("plasmarc", "Theme", "name"),
      FilePart("ksplashrc", "KSplash", "Theme", "Engine"),
      FilePart("kwinrc", "org.kde.kdecoration2", "library", "theme", "NoPlugin", "BorderSize"),
      FilePart("kwinrc", "TabBox", "LayoutName"),
      FilePart(
        "kdeglobals", "General", "font", "fixed", "menuFont", "smallestReadableFont", "toolBarFont"),
      FilePart("kdeglobals", "WM", "activeFont"),
    ],
  ]

  private static let qtPalette = FilePart("Trolltech.conf") { $0.name.contains(text: "Palette") }
  /// Where Plasma copies each role for other toolkits.
  private static let copies: [Role: (key: GSettingsKey, files: [FilePart])] = [
    .colors: (
      .colorScheme,
      gtkCopies("gtk-application-prefer-dark-theme", "gtk-theme-name", "Net/ThemeName")
        + ["gtk-3.0/colors.css", "gtk-4.0/colors.css"].map(FilePart.init(whole:))
        + [qtPalette]
    ),
    .gtkTheme: (.gtkTheme, gtkCopies("gtk-theme-name", "gtk-theme-name", "Net/ThemeName")),
    .iconTheme: (
      .iconTheme, gtkCopies("gtk-icon-theme-name", "gtk-icon-theme-name", "Net/IconThemeName")
    ),
    .cursorTheme: (
      .cursorTheme,
      gtkCopies("gtk-cursor-theme-name", "gtk-cursor-theme-name", "Gtk/CursorThemeName")
    ),
  ]

  package let session: DesktopSession
  package let facts = DesktopFacts.plasma

  /// Both variants of Breeze take the desktop's colours.
  package func recolours(gtkTheme: String) -> Bool { gtkTheme.hasPrefix("Breeze") }

  package func announceColors() {
    // Its copies for GTK go by this key, even where the colours change under one name.
    session.announce([.init(group: "General", name: "ColorScheme")], in: Self.colors.file)
    session.announce(.palette)
  }

  package var switchesByItself: Bool {
    session.folders.kdeSetting("KDE", "AutomaticLookAndFeel") == "true"
  }

  package func read() throws -> Look {
    let package = session.folders.globalTheme
    let names: [Role: String?] = [
      .globalTheme: package, .scheme: package, .colors: themes.presentColors,
      .iconTheme: session.folders.kdeSetting("Icons", "Theme") ?? "breeze",
      .cursorTheme: session.folders.kdeSetting("Mouse", "cursorTheme", in: "kcminputrc"),
    ]
    var look = Look()
    for (role, parts) in Self.parts {
      look[role] = RoleValue(
        name: names[role].flatMap { $0 } ?? "", keys: try parts.read(in: session))
    }
    look[.wallpaper] = try PlasmaWallpaper().read(in: session)
    look[.colors]?.accent = session.accent
    look[.gtkTheme] = session.gsettings.usersValue(of: .gtkTheme).map {
      RoleValue(name: $0, keys: [GSettingsKey.gtkTheme.path: $0])
    }
    let background = session.folders.kdeSetting("Colors:Window", "BackgroundNormal")
    let side =
      background.flatMap(Themes.side(ofWindowColor:))
      ?? themes.side(of: themes.presentColors, .colors)
    look[.colors]?.scheme = side == .dark ? .dark : .light
    for (role, (key, files)) in Self.copies {
      look[role]?.copies = try files.read(in: session)
      // Never empty, which would stand for copies that were not saved.
      look[role]?.copies[key.path] = session.gsettings.usersValue(of: key) ?? ""
    }
    // Applying a global theme writes that palette too, even where the colours stay the same.
    look[.globalTheme]?.copies = try Self.qtPalette.read(in: session)
    return look
  }

  package func partner(of own: RoleValue, _ role: Role, for side: Scheme) -> String? {
    switch role {
    case .scheme:
      guard hasDarkModeSwitch else { return nil }
      let dark =
        session.folders.kdeSetting("KDE", "DefaultDarkLookAndFeel") ?? "org.kde.breezedark.desktop"
      let light =
        session.folders.kdeSetting("KDE", "DefaultLightLookAndFeel") ?? "org.kde.breeze.desktop"
      return side == .dark ? dark : own.name == dark ? light : nil
    case .colors:
      guard own.scheme?.side != side else { return nil }
      let partner = themes.partner(of: own.name, role, for: side)
      return partner == own.name ? Themes.stockColors(side) : partner ?? Themes.stockColors(side)
    case .gtkTheme where recolours(gtkTheme: own.name):
      return nil
    case .gtkTheme, .iconTheme:
      return themes.partner(of: own.name, role, for: side)
    case .wallpaper:
      // One that was never picked goes by the global theme's name, and would change with that.
      return PlasmaWallpaper.isStock(own) && !own.name.isEmpty ? own.name : nil
    case .globalTheme, .style, .frameTheme, .panelTheme, .cursorTheme:
      return nil
    }
  }

  package func set(_ role: Role, to name: String, for side: Scheme) throws {
    switch role {
    case .globalTheme:
      try session.run(["plasma-apply-lookandfeel", "--apply=" + name])
    case .style, .frameTheme, .panelTheme:
      throw InputError("it has no name")
    case .scheme:
      // Applying that global theme would also reset the user's icons, style and cursor.
      let line = Self.label.line("KDE", "LookAndFeelPackage", name)
      try write(role, line.merging([Self.appliedLabel.file: name]) { $1 })
    case .colors where name == themes.presentColors:
      // The tool would take these colours for set already, whatever the lines say.
      try write(role, value(for: .noPreference, colors: name).keys)
    case .colors:
      try session.run(DesktopSession.commandToApply(colors: name))
    case .gtkTheme:
      try setGTKTheme(name)
    case .iconTheme:
      try write(role, Self.icons.line("Icons", "Theme", KeyFile.escape(name)))
    case .cursorTheme:
      try session.run(["plasma-apply-cursortheme", "--", name])
    case .wallpaper:
      try PlasmaWallpaper().set(name, in: session)
    }
  }

  package func restore(_ role: Role, to value: RoleValue) throws {
    guard role != .wallpaper else { return try PlasmaWallpaper().restore(value, in: session) }
    let isRunning = session.isRunning(PlasmaWallpaper.shell.name)
    if role == .globalTheme, isRunning, themes.path(of: value.name, role) != nil {
      // That has every part of the desktop load its theme again. The lines then make it exact,
      // even if it fails.
      try? set(role, to: value.name, for: .light)
    }
    let isCopierRunning = session.isRunning(Self.gtkConfig.name)
    let hadCopy = try hasCopy(of: role)
    // First, so that a restore which is cut off can still tell which copies were made for us.
    if !isCopierRunning { try restoreCopies(of: role, to: value, inFiles: true) }
    let hasEarlierAccent = role == .colors && value.accent != session.accent
    if role == .gtkTheme || hasEarlierAccent && themes.isInstalled(value.name, role) {
      try set(role, to: value.name, for: .light)
    } else {
      try write(role, value.keys)
    }
    if role == .colors || role == .globalTheme, value.hasCopiesInFiles {
      try Self.qtPalette.restore(value.copies, in: session)
    }
    guard isCopierRunning, hadCopy else { return }
    // Plasma's copier also sets keys that were unset, so we wait for it and unset them. Its files
    // are left to it: it writes them in place, so that we could read half of one.
    try session.wait { try hasCopy(of: role) }
    try restoreCopies(of: role, to: value, inFiles: false)
  }

  package func value(for system: SystemScheme, colors: String) -> RoleValue {
    let name = themes.installedName(for: colors, .colors) ?? Themes.stockColors(system.side)
    let text = themes.path(of: name, .colors).flatMap(Files.text) ?? ""
    var lines = SettingsFile(text).lines { $0.group.hasPrefix("Color") || $0.group == "WM" }
    lines[.init(group: "General", name: "ColorScheme")] = "ColorScheme=" + name
    let keys = Dictionary(lines.map { (Self.colors.place($0), $1) }) { $1 }
    var value = RoleValue(name: name, keys: keys, scheme: system)
    value.copies[GSettingsKey.colorScheme.path] = system == .dark ? "prefer-dark" : "default"
    return value
  }

  private static func gtkCopies(_ key: String, _ gtk2Key: String, _ xsetting: String) -> [FilePart]
  {
    ["gtk-3.0", "gtk-4.0"].map { FilePart($0 + "/settings.ini", "Settings", key) } + [
      FilePart("~/.gtkrc-2.0", "", gtk2Key), FilePart("xsettingsd/xsettingsd.conf", "", xsetting),
    ]
  }

  private var hasDarkModeSwitch: Bool {
    let entry = session.folders.allData.lazy.compactMap {
      KeyFile(path: $0 + "/wayland-sessions/plasma.desktop")
    }.first
    let version = entry?[DesktopEntries.group, "X-KDE-PluginInfo-Version"]?.parts(".") ?? []
    return !version.compactMap { Int($0) }.lexicographicallyPrecedes([6, 5])
  }

  /// Whether GSettings has what Plasma would copy there now. If not, someone else has set it.
  private func hasCopy(of role: Role) throws -> Bool {
    guard let key = Self.copies[role]?.key else { return false }
    let (copy, present) = (session.gsettings.usersValue(of: key), try read()[role])
    return role == .colors
      ? (copy == "prefer-dark") == (present?.scheme == .dark) : copy == present?.name
  }

  private func restoreCopies(of role: Role, to value: RoleValue, inFiles: Bool) throws {
    guard let (key, files) = Self.copies[role], let saved = value.copies[key.path] else { return }
    if inFiles, value.hasCopiesInFiles {
      for file in files { try file.restore(value.copies, in: session) }
    }
    if role != .gtkTheme, try hasCopy(of: role) {
      try session.gsettings.set(key, to: saved.isEmpty ? nil : saved)
    }
  }

  private func setGTKTheme(_ name: String) throws {
    guard session.isRunning(Self.gtkConfig.name) else {
      return try session.gsettings.set(.gtkTheme, to: name)
    }
    try session.bus?.wait(Self.gtkConfig, "setGtkTheme", [.string(name)], timeout: .seconds(10))
    session.wait { session.gsettings.usersValue(of: .gtkTheme) == name }
  }

  private func write(_ role: Role, _ keys: [String: String]) throws {
    for part in Self.parts[role] ?? [] {
      let changed = try part.restore(keys, in: session)
      session.announce(changed, in: part.file.baseName)
    }
    switch role {
    case .colors:
      announceColors()
    case .iconTheme:
      for group in 0..<Int32(6) { session.emit("KIconLoader", "iconChanged", group) }
    case .style:
      session.announce(.font, .style)
      session.emit("KWin", "reloadConfig")
    case .cursorTheme:
      session.announce(.cursor)
    case .globalTheme, .scheme, .gtkTheme, .frameTheme, .panelTheme, .wallpaper:
      break
    }
  }
}

extension RoleValue {
  /// One copy alone is the key in GSettings. The files were then not saved, and must not be emptied.
  fileprivate var hasCopiesInFiles: Bool { copies.count > 1 }
}

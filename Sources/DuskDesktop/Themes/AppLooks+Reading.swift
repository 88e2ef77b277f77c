import DuskBus
import DuskCore
import DuskMigrations
import Linux

extension AppLooks {
  package init(_ search: ThemeSearch, in session: DesktopSession) {
    let (desktop, themes, configured) = (
      session.desktop(search.desktop), session.themes, search.configured
    )
    let present = search.present.merging([.colors: themes.presentColors]) { own, _ in own }
    let ledger = StoredLedgers(session.folders).file(of: search.desktop).peek() ?? Ledger(own: [:])
    func typed(_ role: Role, for side: Scheme) -> String? {
      ledger.name(of: role, on: side, in: configured)
    }
    func name(_ role: Role, for side: Scheme) -> String? {
      if let name = typed(role, for: side).flatMap({ themes.installedName(for: $0, role) }) {
        return name
      }
      let own = ledger.displacedRoles.contains(role) ? ledger.own[role]?.name : nil
      // A theme that already suits the side stays, whatever else the user has had.
      let known = [present[role], ledger.picks[side]?[role]?.name, own].compactMap { $0 }
      return known.first { themes.side(of: $0, role) == side }
        ?? (own ?? present[role]).flatMap { themes.partner(of: $0, role, for: side) }
    }
    self.init()
    isPaintedByDesktop = desktop.facts.paintsApps
    (gtkTheme, iconTheme) = (present[.gtkTheme], present[.iconTheme])
    isGTKThemeRecoloured = gtkTheme.map(desktop.recolours) ?? isPaintedByDesktop
    isIconThemeRecoloured = isPaintedByDesktop && iconTheme.map(themes.iconsTakeColors) == true
    // One whose side is not known stays, so that a dark theme of the user's is never replaced.
    let isReplaceable =
      gtkTheme.map { themes.side(of: $0, .gtkTheme) != nil && !$0.namesHighContrast } == true
    for side in Scheme.allCases {
      let scheme = name(.colors, for: side)
      colors[side] = themes.path(of: scheme ?? Themes.stockColors(side), .colors).map {
        isPaintedByDesktop ? session.withAccent(colorsAt: $0, for: side) : $0
      }
      if scheme == nil, present[.colors]?.namesHighContrast == true {
        sidesWithoutContrast.append(side)
      }
      iconThemes[side] = name(.iconTheme, for: side)
      guard gtkTheme != nil else { continue }
      let builtIn = side == .dark ? "Adwaita-dark" : "Duskd-light"
      gtkPartners[side] =
        isGTKThemeRecoloured ? typed(.gtkTheme, for: side) : name(.gtkTheme, for: side)
      gtkThemes[side] = gtkPartners[side] ?? (isReplaceable || isGTKThemeRecoloured ? builtIn : nil)
    }
    if let gtkTheme {
      gtkThemeWithoutDarkVariant =
        gtkTheme.namesHighContrast
        ? gtkThemes[.light] : typed(.gtkTheme, for: .light) ?? "Duskd-light"
      let prefersDark = themes.gtkSettings("gtk-application-prefer-dark-theme", versions: [4])
      if !isPaintedByDesktop, prefersDark.contains(where: ["1", "true"].contains) {
        gtkThemes[.light] = gtkThemeWithoutDarkVariant
      }
    }
    addReplacements(.gtkTheme, desktops: gtkTheme, by: gtkPartners, themes: themes)
    addReplacements(.iconTheme, desktops: iconTheme, by: iconThemes, themes: themes)
  }

  /// The desktop's theme may turn into either of its own `partners` at any moment. And an app that
  /// the desktop's settings do not reach has the theme from its toolkit's files.
  private mutating func addReplacements(
    _ role: Role, desktops: String?, by partners: [Scheme: String], themes: Themes
  ) {
    let family = Set([desktops].compactMap { $0 } + partners.values)
    let others = themes.namesInToolkitFiles(role).subtracting(family)
    for side in Scheme.allCases {
      var names: [String: String] = [:]
      for name in family { names[name] = partners[side] }
      for name in others { names[name] = themes.partner(of: name, role, for: side) }
      replacements[side, default: [:]][role] = names
    }
  }
}

extension Themes {
  /// For colours that have no partner.
  static func stockColors(_ side: Scheme) -> String { side == .dark ? "BreezeDark" : "BreezeLight" }

  fileprivate func iconsTakeColors(_ name: String) -> Bool {
    let index = path(of: name, .iconTheme).flatMap { try? Files.read($0 + "/index.theme") }
    let key = "FollowsColorScheme"
    return index.flatMap { KeyFile($0, keeping: [key])["Icon Theme", key] } == "true"
  }

  func gtkSettings(_ key: String, versions: [Int] = [3, 4]) -> [String] {
    versions.compactMap {
      KeyFile(path: "\(folders.config)/gtk-\($0).0/settings.ini")?["Settings", key]
    }
  }

  fileprivate func namesInToolkitFiles(_ role: Role) -> Set<String> {
    guard role == .iconTheme else { return Set(gtkSettings("gtk-theme-name")) }
    let ofQt = ["qt5ct", "qt6ct"].map {
      KeyFile(path: "\(folders.config)/\($0)/\($0).conf")?["Appearance", "icon_theme"]
    }
    // KDE's apps fall back on Breeze.
    let ofKDE = [folders.kdeSetting("Icons", "Theme"), "breeze", "breeze-dark"]
    return Set(gtkSettings("gtk-icon-theme-name") + (ofQt + ofKDE).compactMap { $0 })
  }
}

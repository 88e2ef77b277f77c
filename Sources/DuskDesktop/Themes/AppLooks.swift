import DuskCore
import Linux

/// What the desktop paints by itself, and what there is to paint an app with.
package struct AppLooks: Equatable, Sendable {
  /// The side that the desktop is on.
  package var desktopSide: Scheme?
  /// Whether the desktop gives its colours to KDE and GTK 3 apps by itself.
  package var isPaintedByDesktop = false
  /// Whether that reaches GTK apps under their present theme.
  package var isGTKThemeRecoloured = false
  /// Whether its icon engine draws the present icons in each app's colours.
  package var isIconThemeRecoloured = false
  /// The paths of `.colors` files.
  package var colors: [Scheme: String] = [:]
  /// The portal's own; nil if it has none.
  package var gtkTheme: String?
  /// For an app that can change only by another theme.
  package var gtkThemes: [Scheme: String] = [:]
  /// The same without GTK's own themes as a last resort, for an app that has other ways.
  package var gtkPartners: [Scheme: String] = [:]
  /// A light one, for an app that started on a dark desktop and so takes any theme's dark variant.
  package var gtkThemeWithoutDarkVariant: String?
  package var iconTheme: String?
  package var iconThemes: [Scheme: String] = [:]
  /// By the name of each GTK or icon theme that an app may have, what takes its place.
  package var replacements: [Scheme: [Role: [String: String]]] = [:]
  /// The sides for which the user's colours of high contrast have no partner.
  package var sidesWithoutContrast: Set<Scheme> = []

  package init() {}

  /// The scheme that the desktop gives apps by itself. Nil on one that gives none.
  package var paintedScheme: Scheme? { isPaintedByDesktop ? desktopSide : nil }

  /// `present` has the names of the themes that the desktop shows now.
  package init(
    on desktop: any Desktop, present: [Role: String], ledger: Ledger?,
    configured: [Scheme: [Role: String]], themes: Themes
  ) {
    func name(_ role: Role, for side: Scheme) -> String? {
      if let typed = configured[side]?[role], let name = themes.installedName(for: typed, role) {
        return name
      }
      let own = ledger?.displacedRoles.contains(role) == true ? ledger?.own[role]?.name : nil
      // A theme that already suits the side stays, whatever else the user has had.
      let known = [present[role], ledger?.picks[side]?[role]?.name, own].compactMap { $0 }
      return known.first { themes.side(of: $0, role) == side }
        ?? (own ?? present[role]).flatMap { themes.partner(of: $0, role, for: side) }
    }
    isPaintedByDesktop = desktop.paintsApps
    (gtkTheme, iconTheme) = (present[.gtkTheme], present[.iconTheme])
    isGTKThemeRecoloured = gtkTheme.map(desktop.recolours) ?? desktop.paintsApps
    isIconThemeRecoloured = desktop.paintsApps && iconTheme.map(themes.iconsTakeColors) == true
    // One whose side is not known stays, so that a dark theme of the user's is never replaced.
    let isReplaceable =
      gtkTheme.map { themes.side(of: $0, .gtkTheme) != nil && !$0.namesHighContrast } == true
    for side in Scheme.allCases {
      let scheme = name(.colors, for: side)
      colors[side] = themes.path(of: scheme ?? Themes.stockColors(side), .colors)
      if scheme == nil, present[.colors]?.namesHighContrast == true {
        sidesWithoutContrast.insert(side)
      }
      iconThemes[side] = name(.iconTheme, for: side)
      guard gtkTheme != nil else { continue }
      let builtIn = side == .dark ? "Adwaita-dark" : "Duskd-light"
      gtkPartners[side] =
        isGTKThemeRecoloured ? configured[side]?[.gtkTheme] : name(.gtkTheme, for: side)
      gtkThemes[side] = gtkPartners[side] ?? (isReplaceable || isGTKThemeRecoloured ? builtIn : nil)
    }
    if let gtkTheme {
      gtkThemeWithoutDarkVariant =
        gtkTheme.namesHighContrast
        ? gtkThemes[.light] : configured[.light]?[.gtkTheme] ?? "Duskd-light"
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

  fileprivate func gtkSettings(_ key: String, versions: [Int] = [3, 4]) -> [String] {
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
    let ofKDE = [folders.kdeSetting("Icons", "Theme", in: "kdeglobals"), "breeze", "breeze-dark"]
    return Set(gtkSettings("gtk-icon-theme-name") + (ofQt + ofKDE).compactMap { $0 })
  }
}

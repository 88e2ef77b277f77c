import DuskCore

/// What the desktop paints by itself, and what there is to paint an app with.
package struct AppLooks: Equatable, Sendable {
  /// The side that the desktop is on.
  package var desktopSide: Scheme?
  /// Whether the desktop gives its colours to KDE and GTK 3 apps by itself.
  package var isPaintedByDesktop = false
  /// Whether that reaches GTK apps under their present theme.
  package var isGTKThemeRecoloured = false
  /// The paths of `.colors` files.
  package var colors: [Scheme: String] = [:]
  /// The portal's own; nil if it has none.
  package var gtkTheme: String?
  /// For an app that can change only by another theme.
  package var gtkThemes: [Scheme: String] = [:]
  /// The same without GTK's own themes as a last resort, for an app that has other ways.
  package var gtkPartners: [Scheme: String] = [:]
  /// For an app that started on a dark desktop, and so takes the dark variant of any theme.
  package var surelyLightGTKTheme: String?
  package var iconThemes: [Scheme: String] = [:]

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
    gtkTheme = present[.gtkTheme]
    isGTKThemeRecoloured = gtkTheme.map(desktop.recolours) ?? desktop.paintsApps
    // One whose side is not known stays, so that a dark theme of the user's is never replaced.
    let hasSide = gtkTheme.flatMap { themes.side(of: $0, .gtkTheme) } != nil
    for side in Scheme.allCases {
      colors[side] = themes.path(of: name(.colors, for: side) ?? Themes.stockColors(side), .colors)
      iconThemes[side] = name(.iconTheme, for: side)
      guard gtkTheme != nil else { continue }
      let builtIn = side == .dark ? "Adwaita-dark" : "Duskd-light"
      gtkPartners[side] =
        isGTKThemeRecoloured ? configured[side]?[.gtkTheme] : name(.gtkTheme, for: side)
      gtkThemes[side] = gtkPartners[side] ?? (hasSide || isGTKThemeRecoloured ? builtIn : nil)
    }
    if gtkTheme != nil { surelyLightGTKTheme = configured[.light]?[.gtkTheme] ?? "Duskd-light" }
  }
}

extension Themes {
  /// For colours that have no partner.
  static func stockColors(_ side: Scheme) -> String { "Breeze" + Mode(side).title }
}

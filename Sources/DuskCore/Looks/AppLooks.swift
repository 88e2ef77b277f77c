import Linux

/// What the desktop paints by itself, and what there is to paint an app with.
package struct AppLooks: Equatable, Transferable {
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
  package var sidesWithoutContrast: [Scheme] = []

  package init() {}

  /// The scheme that the desktop gives apps by itself. Nil on one that gives none.
  package var paintedScheme: Scheme? { isPaintedByDesktop ? desktopSide : nil }

  package mutating func transfer(_ wire: inout Wire) {
    isPaintedByDesktop.transfer(&wire)
    isGTKThemeRecoloured.transfer(&wire)
    isIconThemeRecoloured.transfer(&wire)
    colors.transfer(&wire)
    gtkTheme.transfer(&wire)
    gtkThemes.transfer(&wire)
    gtkPartners.transfer(&wire)
    gtkThemeWithoutDarkVariant.transfer(&wire)
    iconTheme.transfer(&wire)
    iconThemes.transfer(&wire)
    replacements.transfer(&wire)
    sidesWithoutContrast.transfer(&wire)
  }
}

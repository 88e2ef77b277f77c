import DuskCore

/// What the desktop paints by itself, and what there is to paint an app with.
package struct DesktopLook: Equatable, Sendable {
  /// The scheme that Plasma gives Qt and GTK 3 apps by itself. Nil on other desktops.
  package var plasmaScheme: Scheme?
  package var colors: [Scheme: ColorSchemes.File] = [:]
  /// The portal's own; nil if it has none.
  package var gtkTheme: String?
  package var gtkThemes: [Scheme: String] = [:]
  /// For an app that started on a dark Plasma, and so takes the dark variant of any theme.
  package var surelyLightGTKTheme: String?

  package init() {}

  /// Plasma's colours reach GTK apps through Breeze alone, which is its default.
  package var hasBreeze: Bool { gtkTheme.map(GTKThemes.isBreeze) ?? true }
}

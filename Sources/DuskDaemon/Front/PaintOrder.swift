import DBus
import DuskCore

/// What an adapter is told.
///
/// - `scheme`: the side to paint. Without it, the app's colours are left alone.
/// - `colors`: the path of a `.colors` file; `title-bar`: the same, where the compositor takes one.
/// - `contrast`: `high` if the user's colours must stay.
/// - `gtk-theme/NAME`, `icon-theme/NAME`: what takes the place of that theme.
/// - `gtk-theme`: the one to try if the app's own has neither a partner nor a variant.
/// - `icon-side`: the side that the app's colours must have for the icons to be replaced.
/// - `icons`: `recoloured` if the desktop's icon engine gives them the app's colours by itself.
/// - `from`: `first-window` for a program that may only render to files; `first-widget` for a Qt app,
///   whose GTK then waits for a window of its own, since Qt would take its colours from that;
///   `start` where an app keeps the colours that it finds before its first widget.
struct PaintOrder {
  private var pairs: [String: String] = [:]

  var value: Value {
    .dictionary(of: "s", pairs.sorted { $0.key < $1.key }.map { ($0, .string($1)) })
  }

  mutating func addColors(_ side: Scheme, of look: AppLooks) {
    pairs["scheme"] = side.rawValue
    pairs["colors"] = look.colors[side]
    pairs["gtk-theme"] = look.gtkPartners[side]
    if look.sidesWithoutContrast.contains(side) { pairs["contrast"] = "high" }
    if look.isPaintedByDesktop {
      pairs["from"] = "start"
      if side != look.desktopSide { pairs["title-bar"] = look.colors[side] }
    }
    addReplacements(.gtkTheme, side, of: look)
  }

  mutating func addIcons(_ side: Scheme, of look: AppLooks) {
    pairs["icon-side"] = side.rawValue
    if look.isIconThemeRecoloured { pairs["icons"] = "recoloured" }
    addReplacements(.iconTheme, side, of: look)
  }

  mutating func waitForFirstWindow() { if !pairs.isEmpty { pairs["from"] = "first-window" } }

  mutating func waitForFirstWidget() {
    if !pairs.isEmpty { pairs["from"] = pairs["from"] ?? "first-widget" }
  }

  private mutating func addReplacements(_ role: Role, _ side: Scheme, of look: AppLooks) {
    for (name, replacement) in look.replacements[side]?[role] ?? [:] where replacement != name {
      pairs["\(role.rawValue)/\(name)"] = replacement
    }
  }
}

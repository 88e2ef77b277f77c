import DuskCore
import Posix
import Text
import XDG

/// The setting from which the portal takes its `color-scheme`, where duskd knows how to set it.
package enum DesktopSwitch: String, Sendable {
  case gnome, plasma

  /// `backend` is the bus name of the portal's first Settings backend, and `environment` has the
  /// portal's XDG_CURRENT_DESKTOP.
  package init?(backend: String?, in environment: Environment) {
    switch backend?.parts(".").last {
    case "kde" where environment.desktops.contains("kde"): self = .plasma
    case "gnome", "gtk": self = .gnome
    default: return nil
    }
  }

  /// `colors` names the colour scheme, for Plasma.
  package func command(setting scheme: SystemScheme, colors: String) -> [String] {
    switch self {
    case .gnome:
      let value = scheme.scheme.map { "prefer-" + $0.rawValue } ?? "default"
      return ["gsettings", "set", "org.gnome.desktop.interface", "color-scheme", value]
    case .plasma:
      // A look-and-feel would also reset the user's icons, style and cursor.
      return ["plasma-apply-colorscheme", "--", colors]
    }
  }
}

import DuskCore
import DuskPortal
import Posix
import Text
import XDG

/// The setting from which the portal takes its `color-scheme`, where duskd knows how to set it.
package enum DesktopSwitch: String, Sendable {
  case gnome, plasma

  /// `environment` has the portal's XDG_CURRENT_DESKTOP.
  package init?(in environment: Environment) {
    switch BackendChoice.desktopBusNames(environment).first?.parts(".").last {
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

extension Folders {
  /// `duskctl enable` makes it, which is what `sync = auto` goes by.
  package var enabledMarker: String { state + "/duskd/enabled" }
}

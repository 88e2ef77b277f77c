import Posix
import Text

extension Environment {
  /// False for a login on a tty or over ssh.
  package var hasDesktop: Bool { self["DISPLAY"] != nil || self["WAYLAND_DISPLAY"] != nil }

  /// The lowercase names in XDG_CURRENT_DESKTOP, the most specific first.
  package var desktops: [String] { list("XDG_CURRENT_DESKTOP").map(\.asciiLowercased) }
}

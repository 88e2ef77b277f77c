import Posix
import Text
import XDG

/// Callers of one kind and mode see the same of the portal.
package enum CallerKind: String, CaseIterable, Sendable {
  case app
  /// Plasma does not repaint it.
  case plainQt = "plain-qt"
  /// It may know no other way to change than by `gtk-theme`. On Plasma it keeps the colours that it
  /// started with, which for this kind were light.
  case themed
  case themedFromDark = "themed-from-dark"
  /// Never painted: it shows the desktop's own scheme, and KDE's portal backend even derives
  /// `color-scheme` from its own palette.
  case desktop

  private static let desktopPrograms = [
    "gnome-shell", "gnome-session", "gsd-", "mutter", "xdg-desktop-portal", "plasmashell",
    "plasma-apply-", "plasma_session", "kwin", "kded", "kcminit", "krunner", "ksmserver", "ksplash",
    "kscreenlocker",
  ]

  package init(of process: ProcessClues) {
    let program = (process.executable ?? process.arguments.first ?? "").baseName
    switch (process.confinement, process.toolkit) {
    case (.flatpak, _), (.snap, _):
      // Its toolkit cannot be seen, and the adapters are not inside.
      self = .themed
    case _
    where Self.desktopPrograms.contains(where: (program.after(prefix: ".") ?? program).hasPrefix):
      self = .desktop
    case (_, .gtk4(let minor)) where minor < 20:
      self = .themed
    case (_, .qt):
      self = .plainQt
    default:
      self = .app
    }
  }

  package var isThemed: Bool { self == .themed || self == .themedFromDark }
}

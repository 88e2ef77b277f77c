import DuskCore
import DuskLaunch
import Posix
import Text
import XDG

/// Callers of one kind and mode see the same of the portal.
package enum CallerKind: String, CaseIterable, Sendable {
  case app
  /// Plasma repaints it, before the portal says that the desktop has changed.
  case kde
  /// Plasma does not repaint it.
  case plainQt = "plain-qt"
  /// It may know no other way to change than by `gtk-theme`. On Plasma it keeps the colours that it
  /// started with, which for this kind were light.
  case themed
  case themedFromDark = "themed-from-dark"
  /// From 4.20, GTK reads Plasma's colours again as the scheme changes, which is before Plasma has
  /// written them. So once the desktop has changed, Breeze would show the wrong ones.
  case themedForGood = "themed-for-good"
  /// Started by `duskctl run --force-theme`.
  case forcedTheme = "forced-theme"
  /// Never painted: it shows the desktop's own scheme, and KDE's portal backend even derives
  /// `color-scheme` from its own palette.
  case desktop

  private static let desktopPrograms = [
    "gnome-shell", "gnome-session", "gsd-", "mutter", "xdg-desktop-portal", "plasmashell",
    "plasma-apply-", "plasma_session", "kwin", "kded", "kcminit", "krunner", "ksmserver", "ksplash",
    "kscreenlocker",
  ]

  package init(of process: ProcessClues, onPlasma: Bool) {
    switch (process.confinement, process.toolkit) {
    case (.flatpak, _), (.linyaps, _), (.snap, _):
      // Its toolkit cannot be seen, and the adapters are not inside.
      self = .themed
    case _ where Self.isOfDesktop(process):
      self = .desktop
    case (_, .qt):
      self = .plainQt
    case (_, .kde):
      self = .kde
    case _ where process.runAs?.forcesTheme == true:
      self = .forcedTheme
    case (_, .gtk4(let minor)) where minor < 20 || onPlasma:
      // Later ones follow `color-scheme`, which Plasma's Breeze ignores.
      self = .themed
    default:
      self = .app
    }
  }

  package static func isOfDesktop(_ process: ProcessClues) -> Bool {
    let program = (process.executable ?? process.arguments.first ?? "").baseName
    return desktopPrograms.contains(where: (program.after(prefix: ".") ?? program).hasPrefix)
  }

  package var isThemed: Bool { [.themed, .themedFromDark, .themedForGood].contains(self) }

  /// Which of the themed kinds a caller is depends on what Plasma has shown since it started.
  package func following(_ last: CallerKind?, toolkit: Toolkit?, plasmaScheme: Scheme?)
    -> CallerKind
  {
    guard isThemed else { return self }
    let ifNew: CallerKind = plasmaScheme == .dark ? .themedFromDark : .themed
    guard let last, last.isThemed else { return ifNew }
    if case .gtk4(minor: 20...) = toolkit, plasmaScheme != nil, last != ifNew {
      return .themedForGood
    }
    return last
  }
}

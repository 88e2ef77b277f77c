import DuskCore
import DuskDesktop
import Linux

/// Callers of one kind and mode see the same of the portal.
package enum CallerKind: String, CaseIterable, Sendable {
  case app
  /// A desktop that paints apps repaints it, before the portal says that the desktop has changed.
  case kde
  /// No desktop repaints it.
  case plainQt = "plain-qt"
  /// Plain GTK 4 with its adapter. No desktop repaints that either, but it has the GTK theme.
  case gtk4
  /// It may know no other way to change than by `gtk-theme`. Where the desktop paints apps, it keeps
  /// the colours that it started with, which for this kind were light.
  case themed
  case themedFromDark = "themed-from-dark"
  /// From 4.20, GTK reads the desktop's colours again as the scheme changes, which is before they
  /// have been written. So once the desktop has changed, its own theme would show the wrong ones.
  case themedForGood = "themed-for-good"
  /// Never painted: it shows the desktop's own scheme.
  case desktop

  private static let desktopPrograms = ["xdg-desktop-portal"] + Desktops.all.flatMap(\.programs)

  package init(of process: ProcessClues) {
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
    case (_, .gtk4):
      self = process.hasLoadedAdapter ? .gtk4 : .themed
    default:
      self = .app
    }
  }

  package static func isOfDesktop(_ process: ProcessClues) -> Bool {
    let program = (process.executable ?? process.arguments.first ?? "").baseName
    return desktopPrograms.contains(where: (program.after(prefix: ".") ?? program).hasPrefix)
  }

  package var isThemed: Bool { [.themed, .themedFromDark, .themedForGood].contains(self) }

  /// Which of the themed kinds a caller is depends on what the desktop has shown since it started.
  package func following(_ last: CallerKind?, toolkit: Toolkit?, paintedScheme: Scheme?)
    -> CallerKind
  {
    guard isThemed else { return self }
    let ifNew: CallerKind = paintedScheme == .dark ? .themedFromDark : .themed
    guard let last, last.isThemed else { return ifNew }
    if case .gtk4(minor: 20...) = toolkit, paintedScheme != nil, last != ifNew {
      return .themedForGood
    }
    return last
  }
}

import DuskBus
import DuskCore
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
  /// A sandbox, or GTK 4 without the adapter: only another `gtk-theme` may change it. Where the
  /// desktop paints apps, it keeps the desktop's colours as they were when it started: light.
  case themed
  /// The same, started while the desktop's colours were dark.
  case themedFromDark = "themed-from-dark"
  /// The same with GTK 4.20 or later, once the desktop has changed sides. That GTK reads the colours
  /// again before the desktop has written them, so they may be of either side.
  case themedWithStaleColors = "themed-with-stale-colors"
  /// A terminal that has a third theme for "no preference".
  case threeWayTerminal = "three-way-terminal"
  /// Never painted: it shows the desktop's own scheme.
  case desktop

  private static let desktopPrograms =
    ["xdg-desktop-portal*"] + DesktopFacts.all.flatMap(\.programs)
  private static let threeWayTerminals = KnownTerminal.all.filter { !$0.list("OwnNeutral").isEmpty }

  package init(of process: ProcessClues) {
    switch (process.confinement, process.toolkit) {
    case (.flatpak, _), (.linyaps, _), (.snap, _):
      // Its toolkit cannot be seen, and the adapters are not inside.
      self = .themed
    case _ where Self.isOfDesktop(process):
      self = .desktop
    case _ where Self.threeWayTerminals.contains { $0.program == process.programName }:
      self = .threeWayTerminal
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
    desktopPrograms.contains(where: process.programName.matches)
  }

  package var isThemed: Bool { [.themed, .themedFromDark, .themedWithStaleColors].contains(self) }

  /// Which of the themed kinds a caller is depends on what the desktop has shown since it started.
  package func following(_ last: CallerKind?, toolkit: Toolkit?, paintedScheme: Scheme?)
    -> CallerKind
  {
    guard isThemed else { return self }
    let ifNew: CallerKind = paintedScheme == .dark ? .themedFromDark : .themed
    guard let last, last.isThemed else { return ifNew }
    if case .gtk4(minor: 20...) = toolkit, paintedScheme != nil, last != ifNew {
      return .themedWithStaleColors
    }
    return last
  }
}

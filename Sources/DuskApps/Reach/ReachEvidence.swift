import DuskCore
import Linux

/// What has been seen of one process, from which follows whether it obeys. It does no I/O.
package struct ReachEvidence: Sendable {
  package var clues: ProcessClues
  package var hasAskedForScheme = false
  package var hasAskedForTheme = false
  package var hasAdapter = false
  package var predatesFront = false
  package var showsDocuments = false
  /// Nil from an app that is busy.
  package var report: AdapterReport?
  /// The path of the user's gtk.css, if that colours this toolkit's windows.
  package var styleSheet: String?
  /// Its row among the known apps.
  package var known: Verdict?
  /// For a terminal whose colours duskd sets, whatever its toolkit does.
  package var terminal: Verdict?

  package init(_ clues: ProcessClues) { self.clues = clues }

  /// `canLoadAdapter`: one is installed for its toolkit.
  package func verdict(desktopPaints: Bool, canLoadAdapter: Bool) -> Verdict {
    if let terminal { return terminal }
    if let variable = clues.themeVariable {
      return Verdict(
        .ownTheme,
        translated(
          "The variable {variable} decides its theme: take that out of your profile or its launcher, and start it again.",
          ["variable": variable]))
    }
    let reach = reachOfScheme(desktopPaints: desktopPaints, canLoadAdapter: canLoadAdapter)
    if let obstacle, reach == .live || obstacle.reach == .ownTheme { return obstacle }
    switch reach {
    case .unknown:
      return Verdict(
        reach,
        translated(
          "It was running before duskd was turned on: if it does not change, restart it."
        )
      )
    case .restart:
      return Verdict(
        reach,
        translated(
          "It was started without duskd: restart it, or log out and in again if you have only just turned duskd on."
        ))
    case .unreachable:
      return Verdict(
        reach,
        translated(
          "It does not ask whether to be light or dark: look in its preferences for a theme."
        ))
    case .live, .inverted, .ownTheme, .partial, .stopped:
      return Verdict(reach)
    }
  }

  /// What stands in the way of an app that hears of the scheme.
  private var obstacle: Verdict? {
    if report?.hasBeenWholeOnBothSides == true { return known?.reach == .partial ? known : nil }
    if clues.copiesLookAtStart, hasAdapter, !hasAskedForScheme, known == nil {
      return Verdict(.restart, translated("It takes its colours only as it starts: restart it."))
    }
    if let styleSheet {
      return Verdict(
        .ownTheme,
        translated(
          "Your {file} colours its windows: take those colours out, and restart it.",
          ["file": styleSheet])
      )
    }
    guard let seen = report.flatMap(obstacle(in:)) else { return known }
    if seen.reach == .unknown, let known { return known }
    return known.map { Verdict(min($0.reach, seen.reach), $0.advice) } ?? seen
  }

  private func obstacle(in report: AdapterReport) -> Verdict? {
    let windows = report.windows.values
    if !report.hasWindow, !hasAskedForScheme {
      return Verdict(
        .unknown,
        translated(
          "It has opened no window that duskd can see: if it has one that does not change, look in its preferences for a theme."
        ))
    }
    if windows.contains(.illegible) {
      return Verdict(
        .ownTheme,
        translated(
          "Colours of its own would make it unreadable, so it is left as it is: look in its preferences for a theme, and choose the system's."
        ))
    }
    if report.disobeys, report.hasHighContrast {
      return Verdict(
        .ownTheme,
        translated(
          "Your theme of high contrast is never taken away: to change it, choose another in the desktop's settings."
        ))
    }
    // One that asks the portal chooses by the answer, and a browser draws its window by itself.
    let choosesUnseen = report.appHasChosen && hasAskedForScheme && windows.isEmpty
    if report.disobeys && !choosesUnseen || windows.contains(.unchanged)
      || report.appHasChosen && !hasAskedForScheme
    {
      return Verdict(
        .ownTheme,
        translated(
          "It has a theme or a style of its own: look in its preferences for a theme, and choose the system's."
        ))
    }
    // Paper is white on both sides.
    guard report.windows[.light] == .mixed || report.windows[.dark] == .mixed && !showsDocuments
    else { return nil }
    return Verdict(
      .partial,
      translated(
        "Its main area keeps its colours: restart it, or look in its preferences for a colour scheme."
      ))
  }

  /// Whether the scheme gets to the process at all.
  private func reachOfScheme(desktopPaints: Bool, canLoadAdapter: Bool) -> Reach {
    // One that has the variables and has loaded no adapter brings a toolkit of its own. One whose
    // adapter is silent has that of another release.
    let restartHelps = canLoadAdapter && (!clues.hasAdapterVariables || clues.hasLoadedAdapter)
    let withoutAdapter: Reach = restartHelps ? .restart : .unreachable
    if hasAdapter { return .live }
    switch clues.toolkit {
    case .qt, .kde:
      // A desktop that paints apps gives them its colours, whatever they ask.
      return hasAskedForScheme && !desktopPaints ? .live : withoutAdapter
    case .gtk3:
      return hasAskedForScheme ? .live : predatesFront ? .unknown : withoutAdapter
    case .libadwaita, .gtk4, nil:
      let isThemed = CallerKind(of: clues).isThemed
      let hasAsked = hasAskedForScheme || hasAskedForTheme && isThemed
      return hasAsked ? .live : predatesFront ? .unknown : withoutAdapter
    }
  }
}

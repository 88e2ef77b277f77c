import DuskCore
import DuskLaunch

/// What has been seen of one process, from which follows whether it obeys. It does no I/O.
package struct ReachEvidence: Sendable {
  package var clues: ProcessClues
  package var hasAskedForScheme = false
  package var hasAskedForTheme = false
  package var hasAdapter = false
  package var predatesFront = false

  package init(_ clues: ProcessClues) { self.clues = clues }

  /// `canLoadAdapter`: one is installed for its toolkit.
  package func reach(desktopPaints: Bool, canLoadAdapter: Bool) -> Reach {
    // One that has the variables and still no adapter brings a toolkit of its own.
    let withoutAdapter: Reach =
      canLoadAdapter && !clues.hasAdapterVariables ? .restart : .unreachable
    if hasAdapter || clues.isRelayed { return .live }
    switch clues.toolkit {
    case .qt, .kde:
      // A desktop that paints apps gives them its colours, whatever they ask.
      return hasAskedForScheme && !desktopPaints ? .live : withoutAdapter
    case .gtk3:
      let takesTheme = hasAskedForTheme && clues.runAs?.forcesTheme == true
      return hasAskedForScheme || takesTheme ? .live : predatesFront ? .unknown : withoutAdapter
    case .libadwaita, .gtk4, nil:
      let isThemed = CallerKind(of: clues, desktopPaints: desktopPaints).isThemed
      let hasAsked = hasAskedForScheme || hasAskedForTheme && isThemed
      return hasAsked ? .live : predatesFront ? .unknown : .unreachable
    }
  }
}

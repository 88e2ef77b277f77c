import DuskApps
import DuskCore

/// What each terminal should show. One that is not here keeps its own colours.
package struct TerminalWishes: Equatable, Sendable {
  struct Wish: Equatable {
    let side: Scheme
    let palette: TerminalSettings.Palette
  }

  private var wishes: [KnownTerminal: Wish] = [:]

  package init() {}

  package init(_ layers: Layers, _ settings: TerminalSettings) {
    guard settings.follows || !layers.overrides.ids.isEmpty else { return }
    for terminal in KnownTerminal.all {
      let pinned = terminal.ids.lazy.map { layers.state(of: $0).drawnMode }.first { $0 != .follow }
      guard pinned != nil || settings.follows else { continue }
      let side = layers.state(ofAppIn: pinned ?? .follow).scheme
      wishes[terminal] = Wish(side: side, palette: settings.palettes[side] ?? .standard)
    }
  }

  package var isEmpty: Bool { wishes.isEmpty }

  subscript(terminal: KnownTerminal) -> Wish? { wishes[terminal] }
}

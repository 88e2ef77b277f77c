import DuskCore

/// What an adapter has seen of its app. front-link.c writes it.
package struct AdapterReport: Equatable, Sendable {
  /// The main window, as it last was on one side.
  package enum Window: Equatable, Sendable {
    case whole
    /// Its main area is one colour of the other side.
    case mixed
    case unchanged
    /// The paint was taken back.
    case illegible
  }

  /// Of the window, in percent.
  private static let mainAreaShare: UInt32 = 25
  private static let frameShare: UInt32 = 2

  /// False for GTK inside a Qt app, or under a browser.
  package var hasWindow = true
  /// Whether the toolkit's colours are on another side than the adapter was told.
  package var disobeys = false
  /// The app has set a theme, a palette or a preference itself.
  package var appHasChosen = false
  package var hasHighContrast = false
  package var windows: [Scheme: Window] = [:]

  package init() {}

  /// `usualSide` is the one that it should have if its adapter has been told nothing, where that is known.
  package init(usualSide: Scheme? = nil, _ number: (String) -> UInt32) {
    hasWindow = number("frame") != 0
    guard hasWindow else { return }
    let frame = SystemScheme(portalValue: number("frame")).scheme
    let told = SystemScheme(portalValue: number("told")).scheme ?? usualSide
    disobeys = told != nil && told != frame
    appHasChosen = number("chosen") != 0
    hasHighContrast = number("contrast") != 0
    for side in Scheme.allCases {
      func measured(_ name: String) -> UInt32 { number("\(side.rawValue)-\(name)") }
      if measured("illegible") != 0 {
        windows[side] = .illegible
      } else if measured("other") >= Self.mainAreaShare {
        windows[side] = measured("same") < Self.frameShare ? .unchanged : .mixed
      } else if measured("seen") != 0 {
        windows[side] = .whole
      }
    }
  }

  /// That outweighs any suspicion of a theme of its own.
  var hasBeenWholeOnBothSides: Bool { !disobeys && windows == [.dark: .whole, .light: .whole] }
}

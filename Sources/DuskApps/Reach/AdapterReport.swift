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

  /// Whether the toolkit's colours are on another side than the adapter was told.
  package var disobeys = false
  /// The app has set a theme, a palette or a preference itself.
  package var appHasChosen = false
  package var hasHighContrast = false
  package var windows: [Scheme: Window] = [:]

  package init() {}

  /// Nil for an adapter whose toolkit has no window, as GTK's inside a Qt app.
  package init?(_ number: (String) -> UInt32) {
    guard number("frame") != 0 else { return nil }
    disobeys = number("told") != 0 && number("told") != number("frame")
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

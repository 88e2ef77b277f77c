import Linux

package struct TerminalPalette: Hashable, Sendable {
  package static let size = 18

  /// The text's, the background, and the sixteen that programs choose from.
  package let colors: [RGB]

  package init?(_ colors: [RGB]) {
    guard colors.count == Self.size else { return nil }
    self.colors = colors
  }

  /// Each colour has a contrast of 4.5 to the background, except the one that stands for it: black
  /// on dark, and bright white on light. Black has one of 3 on each colour, as in tmux's bar.
  package init(_ side: Scheme) {
    let numbers: [UInt32] =
      side == .dark
      ? [
        0xe2e0e6, 0x1d1c21,
        0x2b2a31, 0xf0727a, 0x7cc47f, 0xdcb35c, 0x78a6f0, 0xc790e8, 0x5cc2c7, 0xc9c7cf,
        0x8f8d99, 0xff969c, 0x9fdfa0, 0xf2cf82, 0x9dc1ff, 0xdfb2fa, 0x86dde0, 0xfbfaff,
      ]
      : [
        0x25232b, 0xfbfaf7,
        0x0c0b0f, 0xbb2a33, 0x28782e, 0x886000, 0x2860c4, 0x8c40b8, 0x0e727a, 0x716f79,
        0x5a5863, 0xcf343e, 0x2c8033, 0x946a00, 0x306bd6, 0x9b4dc9, 0x107c85, 0xffffff,
      ]
    colors = numbers.map(RGB.init)
  }

  package var text: RGB { colors[0] }
  package var background: RGB { colors[1] }
  /// Halfway between those, since terminals draw either of them on it.
  package var cursor: RGB {
    RGB(
      zip(text.channels, background.channels).reduce(0) {
        $0 << 8 | (UInt32($1.0) + UInt32($1.1)) / 2
      })
  }
  package var indexed: [RGB] { Array(colors.dropFirst(2)) }
  package var digest: String { colors.flatMap(\.channels).checksum }
}

/// What `[terminals]` says.
package struct TerminalSettings: Equatable, Sendable {
  package enum Palette: Equatable, Sendable {
    /// The terminal's own way where its user has set that up, and otherwise ours.
    case standard
    case own
    case listed(TerminalPalette)
  }

  package var follows = false
  package var palettes: [Scheme: Palette] = [.light: .standard, .dark: .standard]

  package init() {}
}

import Text

/// A colour of eight bits a channel.
package struct RGB: Hashable, Sendable {
  package let channels: [UInt8]

  package init(_ number: UInt32) {
    channels = [16, 8, 0].map { UInt8(truncatingIfNeeded: number >> $0) }
  }

  /// From six hexadecimal digits, after `#` or `0x` or by themselves; or from `#` and three.
  package init?(_ text: String) {
    let digits = text.after(prefix: "#") ?? text.asciiLowercased.after(prefix: "0x") ?? text
    let isShort = text.hasPrefix("#") && digits.utf8.count == 3
    let full = isShort ? String(bytes: digits.utf8.flatMap { [$0, $0] }) : digits
    guard full.utf8.count == 6, full.utf8.allSatisfy({ $0.isDigit || $0.isLetter }),
      let number = UInt32(full, radix: 16)
    else { return nil }
    self.init(number)
  }

  /// Two digits for each channel.
  package var digits: [String] {
    channels.map { String(String(Int($0) + 0x100, radix: 16).dropFirst()) }
  }
  package var hex: String { "#" + digits.joined() }
  package var side: Scheme {
    zip(channels, [11, 16, 5]).map { Int($0) * $1 }.reduce(0, +) / 32 < 128 ? .dark : .light
  }
}

package struct TerminalPalette: Hashable, Sendable {
  package static let size = 18

  /// The text's, the background, and the sixteen that programs choose from.
  package let colors: [RGB]

  package init?(_ colors: [RGB]) {
    guard colors.count == Self.size else { return nil }
    self.colors = colors
  }

  /// Each colour has a contrast of 4.5 to the background, except the one that stands for it: black
  /// on dark, and bright white on light.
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
        0x25232b, 0xb3262f, 0x26702c, 0x805a00, 0x2358b8, 0x853bb0, 0x0d6b73, 0x716f79,
        0x5a5863, 0xcf343e, 0x2c8033, 0x946a00, 0x306bd6, 0x9b4dc9, 0x107c85, 0xffffff,
      ]
    colors = numbers.map(RGB.init)
  }

  package var text: RGB { colors[0] }
  package var background: RGB { colors[1] }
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

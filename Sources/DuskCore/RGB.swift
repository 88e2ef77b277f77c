import Linux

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

  /// As themes write it: `r,g,b`, `rgb(r, g, b)`, `#rgb`, `#rrggbb`, `white` or `black`.
  package init?(inTheme text: String) {
    let text = ["white": "#fff", "black": "#000"][text.trimmed] ?? text.trimmed
    guard !text.hasPrefix("#") else {
      self.init(text)
      return
    }
    let list = text.cut(at: "(")?.after.before(suffix: ")") ?? text
    let numbers = list.parts(",").compactMap { UInt8($0.trimmed) }
    guard numbers.count >= 3 else { return nil }
    self.init(numbers.prefix(3).reduce(0) { $0 << 8 | UInt32($1) })
  }

  /// Two digits for each channel.
  package var digits: [String] { channels.map(\.hex) }
  package var hex: String { "#" + digits.joined() }
  /// From 0 for black to 255, as Qt works it out.
  package var gray: Int { zip(channels, [11, 16, 5]).map { Int($0) * $1 }.reduce(0, +) / 32 }
  package var side: Scheme { gray < 128 ? .dark : .light }
}

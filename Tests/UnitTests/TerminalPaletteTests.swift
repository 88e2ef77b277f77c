import DuskCore
import DuskFiles
import Glibc
import Linux
import Testing

@Suite struct TerminalPaletteTests {
  static let colors = (10..<28).map { "\($0)abCD" }

  /// As WCAG defines it.
  func contrast(_ one: RGB, _ other: RGB) -> Double {
    let luminances = [one, other].map { color -> Double in
      let linear = color.channels.map { Double($0) / 255 }.map { (value: Double) -> Double in
        value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4)
      }
      return zip(linear, [0.2126, 0.7152, 0.0722]).map(*).reduce(0.05, +)
    }
    return (luminances.max() ?? 0) / (luminances.min() ?? 1)
  }

  func parse(_ value: String) -> ConfigurationParser {
    ConfigurationParser("[terminals]\ndark-palette = \(value)\n".rawBytes, home: "/")
  }

  @Test(arguments: [(Scheme.dark, 0), (.light, 15)])
  func everyColourForTextIsLegible(side: Scheme, standsForBackground: Int) {
    let palette = TerminalPalette(side)
    #expect(palette.background.side == side && palette.colors.count == TerminalPalette.size)
    let inks = palette.indexed.enumerated().filter { $0.offset != standsForBackground }.map(
      \.element)
    #expect(
      ([palette.text] + inks).filter { contrast($0, palette.background) < 4.5 }.map(\.hex) == [])
  }

  @Test(arguments: Scheme.allCases) func textIsLegibleOnABarAndUnderTheCursor(side: Scheme) {
    let palette = TerminalPalette(side)
    #expect(palette.indexed[1...7].filter { contrast($0, palette.indexed[0]) < 3 }.map(\.hex) == [])
    #expect([palette.text, palette.background].allSatisfy { contrast($0, palette.cursor) >= 3 })
  }

  static func listed(_ before: String, _ between: String) -> String {
    colors.map { before + $0 }.joined(separator: between)
  }

  // Swift 6.0 crashes on an interpolation inside `@Test`.
  static let typed = [
    listed("", " "), listed("#", " "), "\(listed("#", ",")) # mine", "\(listed("0x", ",\t")); x",
    "\"\(listed("#", ", "))\"  #mine",
  ]

  @Test(arguments: typed)
  func coloursAreReadAsPeopleTypeThem(value: String) throws {
    let parser = parse(value)
    let expected = try #require(TerminalPalette(Self.colors.compactMap { RGB($0) }))
    #expect(
      parser.errors.isEmpty && parser.configuration.terminals.palettes[.dark] == .listed(expected))
    let printed = parser.configuration.lines.joined(separator: "\n")
    #expect(ConfigurationParser(printed.rawBytes, home: "/").configuration == parser.configuration)
  }

  static let refused = [
    ("#111111 #eeeeee", "there are 2 colours"), ("solarized", "'solarized' is no colour"),
    ("\(listed("", " ")) 123456", "19 colours"),
    ("\(listed("", " ")) \u{1b}]52;c;x", "is no colour"),
    ("+12345 \(listed("", " "))", "'+12345'"),
  ]

  @Test(arguments: refused)
  func anythingElseIsRefusedWithItsCause(value: String, cause: String) {
    #expect(parse(value).errors.first?.text.contains(text: cause) == true)
  }

  @Test(arguments: [
    ("Own # x", TerminalSettings.Palette.own), ("default", .standard), ("# none", .standard),
  ])
  func words(value: String, expected: TerminalSettings.Palette) {
    #expect(
      parse(value).errors.isEmpty
        && parse(value).configuration.terminals.palettes[.dark] == expected)
  }
}

import DuskCore
import DuskFiles
import Linux
import Testing

@Suite struct OverridesFormatTests {
  /// Format 1 as released. Every later release must read this text.
  static let format1 = """
    # Written by duskd. Stop the daemon before you edit this file.
    format 1
    session dark held-since 1800000000
    app firefox light
    app org.gnome.Calculator dark

    """

  @Test func readsFormat1AndWritesTheSameAsFormat3() throws {
    let contents = OverridesFormat.decode(Array(Self.format1.utf8))
    #expect(!contents.isDamaged)
    #expect(contents.overrides.session == .init(.dark, heldSince: 1_800_000_000))
    #expect(contents.overrides[try AppID("firefox")] == .light)
    #expect(contents.overrides[try AppID("org.gnome.Calculator")] == .dark)
    let written = String(bytes: OverridesFormat.encode(contents.overrides))
    #expect(written == Self.format1.replacing("format 1", with: "format 3"))
  }

  @Test func readsAFileThatAnEditorSaved() {
    let edited = "\u{feff}" + Self.format1.escaping(["\n": "  # note\r\n", " ": "\t "])
    #expect(
      OverridesFormat.decode(Array(edited.utf8)) == OverridesFormat.decode(Array(Self.format1.utf8))
    )
  }

  @Test func keepsEveryWholeLineOfATruncatedFile() {
    let bytes = Array(Self.format1.utf8)
    for length in bytes.indices {
      let whole = String(bytes: bytes[..<length]).parts("\n", keepingEmpty: true).dropLast()
      let kept = OverridesFormat.decode(Array(bytes[..<length])).overrides.apps.count
      #expect(kept >= whole.count { $0.hasPrefix("app ") })
    }
  }
}

import DuskApps
import DuskCore
import DuskDesktop
import Linux
import Testing

@Suite struct ReachEvidenceTests {
  @Test func anAppThatIsDarkUnaskedHasAThemeOfItsOwn() {
    let dark = { (name: String) -> UInt32 in name == "frame" ? 1 : 0 }
    #expect(AdapterReport(usualSide: .light, dark).disobeys)
    #expect(!AdapterReport(dark).disobeys)
    #expect(!AdapterReport(usualSide: .light) { $0 == "frame" ? 2 : 0 }.disobeys)
  }

  @Test(arguments: [
    ("libQt6Gui.so.6.8.2", "", Reach.restart), ("libQt6Gui.so.6.8.2", "adapter", .live),
    ("libQt5Gui.so.5", "variables", .unreachable),
    ("libQt6Gui.so.6", "scheme", .live), ("libQt6Gui.so.6", "scheme plasma", .restart),
    ("libgtk-3.so.0", "theme", .restart),
    ("libgtk-3.so.0", "scheme", .live), ("libgtk-3.so.0", "early", .unknown),
    ("libgtk-4.so.1.1800.6", "theme", .live),
    ("libgtk-4.so.1.1800.6", "", .restart), ("libc.so.6", "theme", .unreachable),
  ])
  func whetherTheSchemeGetsThere(library: String, seen: String, expected: Reach) {
    var evidence = ReachEvidence(ProcessClues())
    evidence.clues.toolkit = Toolkit(libraries: [library])
    evidence.clues.variables["QT_QPA_GENERIC_PLUGINS"] = seen == "variables" ? "duskd" : nil
    evidence.hasAdapter = seen == "adapter"
    evidence.hasAskedForScheme = seen.contains("scheme")
    evidence.hasAskedForTheme = seen == "theme"
    evidence.predatesFront = seen == "early"
    let verdict = evidence.verdict(
      desktopPaints: seen.contains("plasma"), canLoadAdapter: evidence.clues.toolkit != nil)
    #expect(verdict.reach == expected && verdict.advice.isEmpty == (expected == .live))
  }

  @Test(
    arguments: [
      ([:], nil, .live), ([.dark: .whole], nil, .live), ([.dark: .mixed], nil, .partial),
      ([.dark: .whole, .light: .unchanged], nil, .ownTheme), ([.dark: .illegible], nil, .ownTheme),
      ([:], .partial, .partial), ([.dark: .whole], .ownTheme, .ownTheme),
      ([.dark: .unchanged], .partial, .ownTheme),
      ([.dark: .whole, .light: .whole], .ownTheme, .live),
      ([.dark: .whole, .light: .whole], .partial, .partial),
    ] as [([Scheme: AdapterReport.Window], Reach?, Reach)])
  func whatWasSeenOutweighsWhatIsKnown(
    windows: [Scheme: AdapterReport.Window], known: Reach?, expected: Reach
  ) {
    var evidence = ReachEvidence(ProcessClues())
    evidence.hasAdapter = true
    evidence.report = AdapterReport()
    evidence.report?.windows = windows
    evidence.known = known.map { Verdict($0, "Click there.") }
    let verdict = evidence.verdict(desktopPaints: false, canLoadAdapter: true)
    #expect(verdict.reach == expected)
    #expect((verdict.advice == "Click there.") == (known != nil && expected != .live))
  }

  @Test(arguments: [
    ("swing", Reach.restart), ("no window", .unknown), ("no window, scheme", .live),
  ])
  func anAdapterThatDrawsNoWindowMakesNoAppLive(seen: String, expected: Reach) {
    var evidence = ReachEvidence(ProcessClues())
    (evidence.hasAdapter, evidence.hasAskedForScheme) = (true, seen.contains("scheme"))
    evidence.clues.copiesLookAtStart = seen == "swing"
    evidence.report = seen == "swing" ? nil : AdapterReport { _ in 0 }
    #expect(evidence.verdict(desktopPaints: false, canLoadAdapter: true).reach == expected)
  }

  @Test(arguments: [true, false]) func anAppThatChoosesByThePortalIsJudgedByItsWindow(isSeen: Bool)
  {
    var report = AdapterReport()
    (report.disobeys, report.appHasChosen) = (true, true)
    report.windows[.light] = isSeen ? .whole : nil
    var evidence = ReachEvidence(ProcessClues())
    (evidence.hasAdapter, evidence.hasAskedForScheme, evidence.report) = (true, true, report)
    let verdict = evidence.verdict(desktopPaints: false, canLoadAdapter: true)
    #expect(verdict.reach == (isSeen ? .ownTheme : .live))
  }

  @Test(arguments: [
    ("window { background-color: #fff; }", true), ("@define-color theme_bg_color #123;", true),
    ("a { b: c }\r\n@define-color\twindow_bg_color rgb(1, 2, 3);", true),
    (":root { --window-bg-color: #222 }", true), ("popover,\n.background{background:red}", true),
    ("vte-terminal { background: black; }", false), ("window { border-radius: 0; }", false),
    ("window { background: shade(@theme_bg_color, 0.9); }", false),
    ("@define-color accent_color #f00;", false), ("", false),
    ("@media (prefers-color-scheme: dark) { :root { --window-bg-color: #222; } }", false),
  ])
  func whetherAStyleSheetColoursWindows(sheet: String, expected: Bool) {
    #expect(UserStyleSheet.colorsWindows(sheet.rawBytes) == expected)
  }

  @Test func eachKnownAppHasAReachAndOneSentence() throws {
    let table = KnownApps.table
    #expect(Set(table.entries.map(\.group)).count > 1)
    for id in Set(table.entries.map(\.group)).subtracting(KnownTerminal.all.map(\.row)) {
      _ = try AppID(id)
      let model = table[id, "Like"] ?? id
      #expect(["partial", "own-theme"].contains(table[model, "Reach"]))
      let advice = try #require(table[model, "Advice"])
      #expect(advice.hasSuffix(".") && !advice.contains(". "))
    }
  }
}

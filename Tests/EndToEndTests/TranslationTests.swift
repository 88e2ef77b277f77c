import DBus
import DuskBus
import DuskCore
import Harness
import Linux
import Testing

@Suite struct TranslationTests {
  private static let folder = Project.root + "/Sources/Packaging/Translations"

  @Test func theTemplateIsCurrentAndHasEveryText() throws {
    try TestSession.run(on: nil) { session in
      // Versions of gettext differ in the comments that they write.
      func entries(_ text: String) -> Set<String> {
        Set(text.parts("\n").filter { $0.hasPrefix("msgid ") })
      }
      let template = entries(try session.output([Self.folder + "/template"]))
      let stale = template.symmetricDifference(
        entries(Files.text(Self.folder + "/duskd.pot") ?? ""))
      #expect(stale == [], "run `make template`")
      // xgettext would silently pass over a call inside a string.
      let search =
        #"grep -rhzoP --include='*.swift' 'translated\(\s*\K"(\\.|[^"])*"' "$0" | tr '\0' '\n'"#
      let texts = try session.output(["sh", "-c", search, Project.root + "/Sources"]).parts("\n")
      #expect(texts.count > 100)
      #expect(Set(texts.map { "msgid " + $0 }).subtracting(template) == [])
    }
  }

  /// The window has its own words for those facts of the set-up that name such parts.
  @Test func whatTheWindowTheTrayAndTheNotificationsSayNamesNoPartOfDuskd() {
    let entries = (Files.text(Self.folder + "/duskd.pot") ?? "").split(separator: "\n\n")
      .filter { !$0.contains("SetupFact+Words.swift\n") }
    let texts = entries.flatMap { String($0).parts("\n") }.filter { $0.hasPrefix("msgid") }
    #expect(texts.count > 100)
    #expect(texts.filter { $0.contains(/portal|front|adapter|override/.ignoresCase()) } == [])
  }

  @Test func aValueIsNeverTakenForAPlaceholder() {
    #expect("{a} {b} {c} {".filling(["a": "{b}", "b": "%s"]) == "{b} %s {c} {")
  }

  func expectTranslated(_ texts: [String], count: Int) {
    #expect(texts.count == count)
    #expect(
      texts.allSatisfy { $0.contains(text: " <&") && !$0.utf8.contains(where: \.isLetter) },
      "\(texts)")
  }

  @Test(.enabled(if: Project.runsSlowTests, "run by make test"))
  func aPseudoLanguageReachesTheEntriesTheTrayTheMenusAndTheAdvice() throws {
    try TestSession.run { session throws in
      try session.output([Project.root + "/Tests/Scripts/pseudo-language", session.path("po")])
      try session.output(["localedef", "-i", "he_IL", "-f", "UTF-8", session.path("he_IL.UTF-8")])
      try session.output([
        "env", "PREFIX=" + session.path("usr"), "BINARIES=" + Project.binaries,
        "VERSION=" + duskVersion,
        "TRANSLATIONS=" + session.path("po"), "STRIP=true",
        Project.root + "/Sources/Packaging/install", "add",
      ])
      let entry = session.path("usr/share/applications/local.duskd.Settings.desktop")
      try session.output(["desktop-file-validate", entry])
      #expect(Files.text(entry)?.parts("\n").count { $0.hasPrefix("Name[he]=") } == 2)

      session.environment = session.environment.adding([
        "LANG": "he_IL.UTF-8", "LOCPATH": session.root,
        "PATH": session.path("usr/bin") + ":/usr/bin:/bin",
      ])
      try session.startDaemon()
      let tray = try TrayTests.Probe(session, session.spawn(["duskctl", "tray"]))
      try session.wait(for: "the menu") { try tray.items().count == 5 }
      let labels = try tray.items().compactMap { $0.label.isEmpty ? nil : $0.label }
      expectTranslated(labels, count: 4)
      for label in labels { #expect(label.contains(text: "&__")) }

      let app = try session.spawn(["sleep", "60"])
      let menu = try session.client().wait(.windows, "GetMenu", [.string("\(app.id)")])
      expectTranslated(([menu[0]] + menu[1].elements).compactMap(\.string), count: 4)

      try session.installApp("gimp")
      expectTranslated(
        [try session.client().description(of: AppID("gimp"))?.verdict.advice ?? ""], count: 1)

      // What programs read stays as it is.
      try session.duskctl("set", "dark", "--app", "gimp")
      #expect(try session.output(["duskctl", "list"]) == "gimp  dark")
      #expect(try session.output(["duskctl", "get", "--app", "gimp"]) == "dark")
    }
  }
}

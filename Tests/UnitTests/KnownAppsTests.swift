import DuskApps
import DuskCore
import Harness
import Linux
import Testing

@testable import DuskTerminals

@Suite struct KnownAppsTests {
  static let follows = "\u{feff}{\r\n\t\"window.autoDetectColorScheme\" :true, // mine\r\n}"
  static let synced = #"<component name="LafManager" autodetect="true">"#

  @Test(arguments: [
    ("code", ".config/Code/User/settings.json", follows, true),
    (
      "code", ".config/Code/User/settings.json", #"  // "window.autoDetectColorScheme": true"#,
      false
    ),
    ("code", ".config/VSCodium/User/settings.json", follows, false),
    ("code-oss", ".config/Code - OSS/User/settings.json", follows, true),
    (
      "com.vscodium.codium", ".var/app/com.vscodium.codium/config/VSCodium/User/settings.json",
      follows, true
    ),
    ("jetbrains-idea-0a1b", ".config/JetBrains/IntelliJIdea2026.2/options/laf.xml", synced, true),
    ("jetbrains-pycharm", ".config/JetBrains/IntelliJIdea2026.2/options/laf.xml", synced, false),
    ("jetbrains-clion", ".config/JetBrains/WebStorm2026.2/options/laf.xml", synced, false),
    ("gimp", ".config/GIMP/3.2/gimprc", "(theme-color-scheme system)", true),
    ("gimp", ".config/GIMP/3.2/gimprc", "# (theme-color-scheme system)", false),
  ])
  func adviceStandsUntilTheAppsOwnSettingLiftsIt(
    id: String, file: String, text: String, lifts: Bool
  ) throws {
    try TestSession.run { session in
      let (known, ids) = (KnownApps(session.environment.folders), [try AppID(id)])
      #expect(known.verdict(on: ids)?.reach == .ownTheme)
      try session.write("home/" + file, text)
      #expect((known.verdict(on: ids) == nil) == lifts)
    }
  }

  @Test func aProfileHasItsParentsColoursAndOursKeepItsOpacity() throws {
    try TestSession.run { session in
      let folder = "home/.local/share/konsole/"
      try session.write(folder + "a.profile", "[Appearance]\nColorScheme=Sea Glass\n")
      try session.write(folder + "b.profile", "[General]\nName=Work\nParent=a.profile\n")
      try session.write(folder + "Sea Glass.colorscheme", "[General]\nOpacity=0.8\n")
      let files = try #require(
        KnownTerminal.all.lazy.compactMap { ProfileFiles(of: $0, session.environment.folders) }
          .first)
      #expect(["Work", "Built-in"].map(files.colorScheme(ofProfile:)) == ["Sea Glass", "Breeze"])
      let ours = try Scheme.allCases.map { try files.add(TerminalPalette($0), like: "Sea Glass") }
      try session.write(folder + "saved.profile", "[Appearance]\nColorScheme=\(ours[0])\n")
      files.removeOurs(but: [])
      #expect(
        ours.map { session.read("\(folder)\($0).colorscheme")?.contains(text: "Opacity=0.8") } == [
          true, nil,
        ])
    }
  }

  @Test(arguments: ["a;Font=b", "a\u{7}b", "a\u{1b}\\", "a\u{9c}", "a\nb"])
  func aSchemesNameStaysText(name: String) {
    #expect(Sequences.choosing(colorScheme: name) == nil)
  }
}

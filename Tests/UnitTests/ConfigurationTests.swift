import DuskCore
import DuskFiles
import Linux
import Testing

@Suite struct ConfigurationTests {
  let clean = """
    [general]
    no-preference = dark
    [schedule]
    mode = fixed
    latitude = -33.87
    longitude = 151.2
    sunset-offset = -30
    light-at = 07:00
    dark-at = 19:30
    [hooks]
    timeout = 2.5
    darkman = true
    [link wallpaper]
    path = /home/u/My #1.png
    light = ~/day#1.png
    dark = /night.png
    app = Viewer
    """.replacing("/home/u/My #1.png", with: "'/home/u/My #1.png'")

  func parse(_ text: String) -> ConfigurationParser {
    ConfigurationParser(Array(text.utf8), home: "/home/u")
  }

  @Test(arguments: [
    ("~/Wallpaper #2.png", true), ("~/Track # 2", true), ("~/C #sharp/day.png", true),
    ("~/v1.0 #2.png", true), ("~/a.old #2.png", true), ("~/a ;b.png", true), ("~/Set #one", true),
    ("~/day.png # by day", false), ("~/day.png #day", false), ("~/day # by day", false),
    ("~/day    #2", false), ("~/day.png ; see a/b.txt", false), ("'~/Wallpaper #2.png' #3", false),
    ("'~/Wallpaper' #2.png", false),
  ])
  func aPathIsNotCutShortInSilence(value: String, isAmbiguous: Bool) {
    let parsed = parse("[link a]\npath = /link\ndark = /night\nlight = " + value)
    #expect(parsed.errors.isEmpty)
    #expect(parsed.warnings.map { $0.text.contains("quotes") } == (isAmbiguous ? [true] : []))
  }

  @Test func aQuotedNameKeepsItsHash() {
    let parsed = parse("[desktop]\ndark-gtk-theme = 'C#-dark' # mine\nlight-gtk-theme = Arc# mine")
    #expect(
      parsed.configuration.looks.compactMapValues { $0[.gtkTheme] } == [
        .dark: "C#-dark", .light: "Arc",
      ])
  }

  @Test func aCleanFile() throws {
    let parsed = parse(clean)
    #expect(parsed.errors.isEmpty && parsed.warnings.isEmpty)
    let read = parsed.configuration
    #expect(read.noPreference == .dark && read.scheduleMode == .fixed && read.runsDarkmanScripts)
    #expect(read.place == Place(latitude: -33.87, longitude: 151.2) && read.sunsetOffset == -30)
    #expect((read.lightAt, read.darkAt, read.hookTimeout) == (25_200, 70_200, 2.5))
    #expect(
      read.links.map { [$0.path, $0.light, $0.dark] } == [
        ["/home/u/My #1.png", "/home/u/day#1.png", "/night.png"]
      ])
  }

  @Test(arguments: [
    "", "[schedule]\nlongitude = -0.00005\nlatitude = 0.000012345", "[hooks]\ntimeout = 0,00001",
    "[link b]\npath = '/a \"b\" #'\nlight = \"/b \"\ndark = /c",
    "[desktop]\nsync = no\ndark-colors = Breeze Dark\nlight-gtk-theme = Arc",
  ])
  func whatIsPrintedReadsBackTheSame(more: String) {
    let parsed = parse(clean + "\n" + more)
    #expect(parsed.errors.isEmpty)
    let configuration = parsed.configuration
    let again = parse(configuration.lines.joined(separator: "\n"))
    #expect(again.errors.isEmpty && again.warnings.isEmpty && again.configuration == configuration)
  }

  @Test func eachDesktopKeyNamesItsOwnSide() {
    let parsed = parse(
      """
      [desktop]
      light-colors = Sand
      dark-colors = Cocoa
      light-gtk-theme = Day
      dark-gtk-theme = Night
      """)
    #expect(
      parsed.configuration.looks.compactMapValues { $0[.colors] } == [
        .light: "Sand", .dark: "Cocoa",
      ])
    #expect(
      parsed.configuration.looks.compactMapValues { $0[.gtkTheme] } == [
        .light: "Day", .dark: "Night",
      ])
  }

  @Test func aFileAsPeopleTypeItGivesTheSame() {
    let typed = """
      [ General ]  # note\r
      No_Preference="Prefer-Dark"\r
      [SCHEDULE]\r
      \tMode: Fixed;note\r
      latitude = 33,87° S\r
      longitude\u{a0}= +151,20   ; note\r
      sunset offset = \u{2212}30 min\r
      light-at = 7:00\r
      dark-at = \u{201c}7:30 PM\u{201d} # note\r
      [hooks]\r
      timeout = 2,5s\r
      darkman = YES\r
      [Link "wallpaper"]\r
      path = "~/My #1.png"\r
      light = $HOME/day#1.png # note\r
      dark = /night.png\r
      app = 'Viewer'\r
      """
    let latin1Comment: [UInt8] = [0x23, 0xfc, 0xdf, 0x0d, 0x0a]
    let parsed = ConfigurationParser(
      [0xef, 0xbb, 0xbf] + latin1Comment + typed.utf8, home: "/home/u")
    #expect(parsed.errors.isEmpty && parsed.warnings.isEmpty)
    #expect(parsed.configuration == parse(clean).configuration)
  }

  @Test(arguments: ["", "# note\n", "\n"]) func otherEncodingsAreToldToBeSavedAsUTF8(start: String)
  {
    let units = [0xfeff] + Array((start + clean).utf16)
    for bytes in [
      units.flatMap { [UInt8($0 & 0xff), UInt8($0 >> 8)] },
      units.flatMap { [UInt8($0 >> 8), UInt8($0 & 0xff)] },
      Array((start + clean).escaping(["\n": "\r"]).utf8),
    ] {
      let errors = ConfigurationParser(bytes, home: "/home/u").errors
      #expect(errors.map { $0.text.contains("save the file as UTF-8") } == [true])
    }
  }

  @Test(arguments: [
    ("12:00 AM", 0), ("12:30 pm", 750), ("24:00", 0), ("7 p.m.", 1140), ("19h30", 1170),
    ("6.45", 405),
  ])
  func times(text: String, minutes: Int) {
    #expect(parse("[schedule]\ndark-at = \(text)").configuration.darkAt == minutes * 60)
  }

  @Test(arguments: [
    ("[schedule]\nmode = moon", "off, sun, fixed"), ("[schedule]\nlight-at = 7.5", "07:00"),
    ("[schedule]\nlight-at = 13:00 PM", "07:00"), ("[schedule]\nlatitude = 91", "-90 to 90"),
    ("[schedule]\nlatitude = nan", "-90 to 90"), ("[schedule]\nlatitude = 5", "both"),
    ("[schedule]\ndark-at = 7:00", "same time"), ("\n[schedule", "closing ]"),
    ("[schedule]\nlongitude = 1° 15 W", "decimal degrees"),
    ("[schedule]\nlatitude = 5°3", "decimal degrees"),
    ("[hooks]\ntimeout = 1,800", "1800 or 1.800"), ("[hooks]\ntimeout = 1 800", "seconds"),
    ("[schedule]\nsunset-offset = 1 30", "minutes"), ("[schedule]\nlight-at = 1 2", "07:00"),
    ("[desktop]\nsync = maybe", "auto, true or false"),
    ("[desktop]\ndark-colors = /a/b.colors", "not a path"),
    ("[hooks]\ntimeout = 0", "above 0"), ("[hooks]\ntimeout", "key = value"),
    ("\n[link a]\npath = /a", "light and dark"), ("[link a]\npath = a", "starts with /"),
    ("[general]\nno-preference = follow", "light or dark"),
    ("[link a]\npath = \"/a", "closing quote"),
  ])
  func errorsGiveTheLineAndTheRemedy(text: String, hint: String) {
    let errors = parse(text).errors
    #expect(
      errors.count == 1 && errors.first?.line == 2 && errors.first?.text.contains(hint) == true)
  }

  @Test(arguments: [
    "latitude 52.52", "location = 52.52, 13.40", "latitude = 52.52x", "[schedule] latitude = 52.52",
  ])
  func errorsDoNotQuoteCoordinates(line: String) {
    #expect(parse("[schedule]\n" + line).errors.map { $0.text.contains("52") } == [false])
  }

  @Test(arguments: [
    ("[schedule]\nlattitude = 5", "'latitude'"), ("\n[shedule]\nmode = sun", "[schedule]"),
    ("[general]\nmode = sun", "[schedule]"), ("[schedule]\ndark-at = 8\nmode = fixed", "8 PM"),
    ("[schedule]\nlight-at = 8:00", "is off"),
  ])
  func warningsGiveTheNearMatch(text: String, hint: String) {
    let parsed = parse(text)
    #expect(parsed.errors.isEmpty && parsed.warnings.map(\.line) == [2])
    #expect(parsed.warnings.first?.text.contains(hint) == true)
  }
}

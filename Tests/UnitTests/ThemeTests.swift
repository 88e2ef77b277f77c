import DuskBus
import DuskCore
import DuskDesktop
import Harness
import Linux
import Testing

@Suite struct ThemeTests {
  func install(_ name: String, _ role: Role, _ side: Scheme?, in session: TestSession) throws {
    let (background, ink) = side == .dark ? ("#223", "#dfdfdf") : ("rgb(240, 240, 240)", "#444444")
    switch role {
    case .gtkTheme:
      let folder = "share/themes/\(name)/gtk-3.0/"
      try session.write(folder + "gtk.css", "@import url('parts/colors.css');")
      try session.write(
        folder + "parts/colors.css",
        side == nil ? "" : "@define-color bg \(background);@define-color theme_bg_color @bg;")
    case .iconTheme:
      try session.write("share/icons/\(name)/index.theme", "")
      try session.write(
        "share/icons/\(name)/actions/16/edit-copy.svg",
        side == nil ? "" : ".ColorScheme-Text {\n color:\(ink); }")
    default:
      let gray = side == .dark ? 176 : 200
      try session.write(
        "share/color-schemes/\(name).colors",
        "[Colors:Window]\nBackgroundNormal=\(gray),\(gray),\(gray)\n")
    }
  }

  /// The first two are each other's partners. A name with `?` says nothing by its contents.
  @Test(
    arguments: [
      "Fern-Aqua Fern-Dark-Aqua* Fern-Dark*",
      "Materia-compact Materia-dark-compact* Materia-light-compact",
      "Arc Arc-Dark* Arc-Darker Arc-Lighter", "OakLight OakDark*", "Yaru-blue? Yaru-blue-dark?",
      "Paper-Darker Paper-Darkest*", "Tide_Day Tide_Night*", "Moonlight Moonlight-dark*",
      "catppuccin-latte-blue catppuccin-mocha-blue* catppuccin-macchiato-blue*",
      "Cat-Latte-Light? Cat-Mocha-dark?",
    ], [Role.gtkTheme, .iconTheme, .colors])
  func partners(family: String, role: Role) throws {
    try TestSession.run(on: nil) { session in
      let names = family.words.map { $0.escaping(["*": "", "?": ""]) }
      for (name, word) in zip(names, family.words) {
        let isOpaque = word.hasSuffix("?") && role != .colors
        let isDark = word.hasSuffix("*") || word.hasSuffix("dark?")
        try install(name, role, isOpaque ? nil : isDark ? .dark : .light, in: session)
      }
      let themes = DesktopSession(session.environment).themes
      for name in names.prefix(2) {
        #expect(
          [.light, .dark].map { themes.partner(of: name, role, for: $0) } == [names[0], names[1]])
      }
    }
  }

  @Test func iconsInAMiddlingInkGoByTheirNames() throws {
    try TestSession.run(on: nil) { session in
      try install("X-Dark", .iconTheme, .dark, in: session)
      try install("X-Light", .iconTheme, nil, in: session)
      try session.write(
        "share/icons/X-Light/actions/16/edit-copy.svg", ".ColorScheme-Text { color:#8a8680; }")
      let themes = DesktopSession(session.environment).themes
      #expect(themes.partner(of: "X-Dark", .iconTheme, for: .light) == "X-Light")
      #expect(themes.partner(of: "X-Light", .iconTheme, for: .dark) == "X-Dark")
    }
  }

  @Test func aStyleSheetIsFoundInItsThemesBundle() throws {
    try TestSession.run(on: nil) { session in
      let folder = "share/themes/Plain/gtk-3.0"
      for (name, color) in [("a", "#fff"), ("b", "#000")] {
        try session.write("\(folder)/\(name).css", "@define-color theme_bg_color \(color);")
      }
      try session.write(
        folder + "/list.xml",
        "<gresources><gresource prefix='/x/y'><file>a.css</file><file>b.css</file></gresource></gresources>"
      )
      try session.output([
        "env", "-C", session.path(folder), "glib-compile-resources", "--target=gtk.gresource",
        "list.xml",
      ])
      for (name, side) in [("a", Scheme.light), ("b", .dark), ("c", nil)] {
        try session.write(folder + "/gtk.css", "@import url(\"resource:///x/y/\(name).css\");")
        #expect(DesktopSession(session.environment).themes.side(of: "Plain", .gtkTheme) == side)
      }
    }
  }

  @Test func anAppsLookKeepsTheUsersOwnSide() throws {
    try TestSession.run(on: nil) { session in
      for (name, side) in [
        ("BreezeLight", Scheme.light), ("BreezeDark", .dark), ("Cocoa", .dark),
        ("OakLight", .light),
        ("OakDark", .dark),
      ] { try install(name, .colors, side, in: session) }
      for (name, side) in [
        ("Arc", Scheme.light), ("Arc-Dark", .dark), ("Dracula", .dark), ("Opaque", nil),
      ] {
        try install(name, .gtkTheme, side, in: session)
      }
      func pair(_ role: Role, _ present: String, _ configured: [Scheme: String] = [:]) -> [String?]
      {
        var search = ThemeSearch()
        search.present = [role: present]
        search.configured = configured.mapValues { [role: $0] }
        let looks = AppLooks(search, in: DesktopSession(session.environment))
        return [.light, .dark].map {
          role == .colors
            ? looks.colors[$0]?.baseName.before(suffix: ".colors") : looks.gtkThemes[$0]
        }
      }
      #expect(pair(.colors, "Cocoa") == ["BreezeLight", "Cocoa"])
      #expect(pair(.colors, "OakLight") == ["OakLight", "OakDark"])
      #expect(pair(.colors, "Gone", [.dark: "Oak Dark"]) == ["BreezeLight", "OakDark"])
      #expect(pair(.gtkTheme, "Arc") == ["Arc", "Arc-Dark"])
      #expect(pair(.gtkTheme, "Dracula") == ["Duskd-light", "Dracula"])
      #expect(pair(.gtkTheme, "Opaque") == [nil, nil])
      #expect(pair(.gtkTheme, "Arc", [.dark: "Dracula"]) == ["Arc", "Dracula"])
      #expect(pair(.gtkTheme, "Opaque", [.light: "Arc"]) == ["Arc", nil])
    }
  }

  @Test(arguments: ["", "# mine\r\n[A]\nk = 1\n\n[B][C]\nk=2\n", "Net/Name \"a\"\n[A]\n\n"])
  func aKeyThatIsAddedAndTakenOutLeavesTheFileAsItWas(text: String) throws {
    var file = SettingsFile(text)
    let before = file.lines { _ in true }
    let key = try #require(SettingsFile("[New]\nk=3").lines { _ in true }.keys.first)
    file.set(key, toLine: "k=3")
    #expect(SettingsFile(file.text).lines { _ in true } == before.merging([key: "k=3"]) { $1 })
    file.set(key, toLine: nil)
    #expect(file.text.trimmed == text.trimmed)
  }

  @Test func aSlideshowAndAPackageHaveAPreview() throws {
    try TestSession.run(on: nil) { session in
      let (day, night) = ("package/contents/images/1.svg", "package/contents/images_dark/1.svg")
      for name in [day, night] { try session.write(name, "") }
      try session.write(
        "show.xml",
        "<background><static><duration>5</duration><file>\n<size>/gone.svg</size>"
          + "<size> \(session.path(day)) </size></file></static></background>")
      for (wallpaper, side, picture) in [
        (day, Scheme.dark, day), ("show.xml", .dark, day), ("package", .light, day),
        ("package", .dark, night), ("gone", .light, nil),
      ] {
        #expect(
          preview(ofWallpaper: session.path(wallpaper), for: side)
            == picture.map { session.path($0) })
      }
    }
  }
}

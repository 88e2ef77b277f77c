import DBus
import DuskApps
import DuskBus
import DuskCore
import DuskDesktop
import Linux
import Testing

@testable import DuskDaemon

@Suite struct DesktopLookTests {
  /// The last two are the adapter's scheme and the GTK theme.
  @Test(
    arguments: [
      (SystemScheme.noPreference, false, CallerKind.themed, Mode.follow, nil, nil),
      (.dark, false, .app, .follow, "dark", nil), (.dark, false, .themed, .follow, "dark", "Night"),
      (.dark, false, .themed, .light, "light", "Day"), (.dark, false, .desktop, .dark, nil, nil),
      (.dark, true, .app, .follow, nil, nil), (.dark, true, .app, .light, "light", nil),
      (.dark, true, .kde, .follow, nil, nil), (.dark, true, .kde, .dark, "dark", nil),
      (.dark, true, .plainQt, .follow, "dark", nil),
      (.dark, true, .themed, .follow, "dark", "Night"),
      (.dark, true, .themedFromDark, .follow, nil, nil), (.light, true, .desktop, .dark, nil, nil),
    ] as [(SystemScheme, Bool, CallerKind, Mode, String?, String?)])
  func whoPaintsWhat(
    system: SystemScheme, desktopPaints: Bool, kind: CallerKind, mode: Mode, scheme: String?,
    theme: String?
  ) {
    var layers = Layers()
    layers.system = system
    var look = AppLooks()
    (look.desktopSide, look.isPaintedByDesktop) = (system.side, desktopPaints)
    look.isGTKThemeRecoloured = desktopPaints
    look.gtkTheme = desktopPaints ? "Breeze" : "Day"
    look.gtkThemes = [.light: "Day", .dark: "Night"]
    let view = CallerViews(layers: layers, look: look).view(for: kind, in: mode)
    #expect(view[.paint]?["scheme"]?.string == scheme && view[.gtkTheme]?.string == theme)
  }

  @Test(
    arguments: [
      ("Day", SystemScheme.dark, CallerKind.app, Mode.follow, "dark", nil),
      ("Day", .light, .app, .follow, "light", nil), ("Day", .light, .themed, .follow, "light", nil),
      ("Day", .dark, .themedFromDark, .light, "light", "Plain"),
      ("Day", .dark, .kde, .follow, nil, nil), ("Night", .light, .app, .follow, nil, nil),
      ("Night", .light, .themed, .follow, nil, nil),
      ("Night", .light, .themed, .light, "light", "Day"),
    ] as [(String, SystemScheme, CallerKind, Mode, String?, String?)])
  func plasmaPaintsNoGTKThemeButBreeze(
    own: String, system: SystemScheme, kind: CallerKind, mode: Mode, scheme: String?, theme: String?
  ) {
    var layers = Layers()
    layers.system = system
    var look = AppLooks()
    (look.desktopSide, look.isPaintedByDesktop) = (system.side, true)
    look.gtkTheme = own
    look.gtkThemes = [.light: "Day", .dark: "Night"]
    look.gtkThemeWithoutDarkVariant = "Plain"
    let view = CallerViews(layers: layers, look: look).view(for: kind, in: mode)
    #expect(view[.paint]?["scheme"]?.string == scheme && view[.gtkTheme]?.string == theme)
  }

  @Test(arguments: [
    ("/usr/bin/xfce4-power-manager", true), ("/usr/bin/xfce4-power-manager-settings", false),
    ("/usr/bin/xfwm4-settings", false), ("/usr/bin/kwin_wayland", true),
    ("/nix/store/a/bin/.gnome-shell-wrapped", true), ("/usr/bin/mate-session-properties", false),
    ("/usr/bin/gjs -m /usr/share/gnome-shell/org.gnome.Shell.Screencast", true),
  ])
  func whatIsAPartOfTheDesktop(command: String, expected: Bool) {
    var clues = ProcessClues()
    (clues.executable, clues.arguments) = (command.words[0], command.words)
    #expect(CallerKind.isOfDesktop(clues) == expected)
  }

  @Test(arguments: [
    ("libgtk-4.so.1.1800.6", false, CallerKind.themed), ("libgtk-4.so.1.2400.1", true, .gtk4),
    ("libgtk-4.so.1.1800.6 libadwaita-1.so.0", true, .app), ("libQt6Gui.so.6", true, .plainQt),
    ("libQt6Gui.so.6 libKF6ColorScheme.so.6", true, .kde),
  ])
  func kindOfCaller(libraries: String, hasAdapter: Bool, expected: CallerKind) {
    var clues = ProcessClues()
    clues.toolkit = Toolkit(libraries: libraries.words)
    clues.hasLoadedAdapter = hasAdapter
    #expect(CallerKind(of: clues) == expected)
  }

  @Test(
    arguments: [
      (18, nil, Scheme.dark, CallerKind.themedFromDark), (18, .themed, .dark, .themed),
      (24, .themed, .light, .themed), (24, .themed, .dark, .themedWithStaleColors),
      (24, .themedFromDark, .light, .themedWithStaleColors),
      (24, .themedWithStaleColors, .light, .themedWithStaleColors),
    ] as [(Int, CallerKind?, Scheme, CallerKind)])
  func aThemedCallersPastCounts(minor: Int, last: CallerKind?, painted: Scheme, kind: CallerKind) {
    #expect(
      CallerKind.themed.following(last, toolkit: .gtk4(minor: minor), paintedScheme: painted)
        == kind
    )
  }
}

import DuskBus
import DuskCore
import DuskDesktop
import Harness
import Linux
import Testing

/// What Tests/Desktops cannot show with the stock themes and files.
@Suite struct DesktopsTests {
  func installGTKTheme(_ name: String, background: String, in session: TestSession) throws {
    try session.write(
      "share/themes/\(name)/gtk-3.0/gtk.css", "@define-color theme_bg_color \(background);")
  }

  @Test func aThemeWithNoPartnerGetsADarkOneThatIsInstalledOrThePackageIsNamed() throws {
    try TestSession.run(on: nil) { session in
      let mate = DesktopSession(session.environment).desktop(.mate)
      func partner() -> String {
        mate.partner(
          of: RoleValue(name: "Fern", keys: [:]), .gtkTheme, for: .dark) ?? ""
      }
      try installGTKTheme("Fern", background: "#fff", in: session)
      try installGTKTheme("ContrastInk", background: "#000", in: session)
      do {
        try mate.set(.gtkTheme, to: partner(), for: .dark)
        Issue.record("a theme that is not installed was set")
      } catch let refusal as InputError {
        #expect(refusal.description.contains(text: "mate-themes"))
      }
      for name in ["Some-Long-Name", "BlackMATE", "Fern-Night"] {
        try installGTKTheme(name, background: "#111", in: session)
        #expect(partner() == name)
      }
    }
  }

  @Test(arguments: [true, false]) func openboxGetsItsFileBackEvenUnderAnotherManager(isUsers: Bool)
    throws
  {
    try TestSession.run(on: nil) { session in
      let text = """
        <!-- <theme><name>a</name></theme> -->\r
        <openbox_config><theme><font place="b>"><name>sans & co</name></font>
          <name >Mine</name ></theme><desktops><name>c</name></desktops><command>a && b</comand></openbox_config>
        """
      let own = "home/.config/openbox/rc.xml"
      try session.write("dotfiles/menu.xml", "")
      try Files.replaceLink(session.path(own).parentPath, target: session.path("dotfiles"))
      try session.write(isUsers ? own : "etc/openbox/rc.xml", text)
      try session.write("etc/lxqt/session.conf", "[General]\nwindow_manager=/usr/bin/openbox\n")
      let lxqt = DesktopSession(session.environment).desktop(.lxqt)
      let before = try #require(try lxqt.read()[.frameTheme])
      try lxqt.set(.frameTheme, to: "Onyx", for: .dark)
      #expect(
        session.read(own)?.hasPrefix(text.split(separator: "Mine").joined(separator: "Onyx"))
          == true)
      try session.write("etc/openbox/rc.xml", text + "<!-- upgraded -->")
      try session.write("etc/lxqt/session.conf", "[General]\nwindow_manager=kwin_x11\n")
      try lxqt.restore(.frameTheme, to: before)
      #expect(try lxqt.read()[.frameTheme]?.keys == before.keys)
      #expect(session.read(own) == (isUsers ? text : nil))
      #expect(Files.linkTarget(session.path(own).parentPath) != nil)
    }
  }

  @Test(arguments: [
    "<a><theme><name>Mine</nam></theme><desktops><name>c</name></desktops></a>",
    "<a><theme><name><!-- Onyx -->Mine</name></theme></a>",
  ])
  func aNameInOpenboxsFileThatHoldsMoreIsLeftAlone(text: String) throws {
    try TestSession.run(on: nil) { session in
      let own = "home/.config/openbox/rc.xml"
      try session.write(own, text)
      try session.write("etc/lxqt/session.conf", "[General]\nwindow_manager=openbox\n")
      let lxqt = DesktopSession(session.environment).desktop(.lxqt)
      #expect(try lxqt.read()[.frameTheme]?.keys == [:])
      try lxqt.set(.frameTheme, to: "Onyx", for: .dark)
      #expect(session.read(own) == text)
    }
  }

  @Test func neitherAToolsWarningNorATitleIsTakenForItsAnswer() throws {
    try TestSession.run(on: nil) { session in
      let tree = #"""
        {"nodes": [{"name": "\n\"focused\": true,\n\"pid\": 2,", "pid": 3, "focused": false,
        "floating_nodes": [{"pid": 7, "focused": true}]}]}
        """#
      try session.script("bin/swaymsg", #"printf %s '\#(tree)'; echo '"pid": 1,' >&2"#)
      let variables = [
        "PATH": session.path("bin"), "SWAYSOCK": "a", "WAYLAND_DISPLAY": "b",
        "XDG_CURRENT_DESKTOP": "sway",
      ]
      #expect(
        try DesktopSession(session.environment.adding(variables)).desktop.focusedProcess() == 7)
    }
  }

  @Test func lxqtTakesAKDEColourScheme() throws {
    try TestSession.run(on: nil) { session in
      try session.write(
        "share/color-schemes/Cocoa.colors", "[Colors:Window]\nBackgroundNormal=48,32,1\n")
      let lxqt = DesktopSession(session.environment).desktop(.lxqt)
      try lxqt.set(.colors, to: "Cocoa", for: .dark)
      #expect(session.read("home/.config/lxqt/lxqt.conf") == "[Palette]\nwindow_color=#302001\n")
      let look = try lxqt.read()
      #expect(look[.colors]?.name == "Cocoa" && look.side == .dark)
    }
  }
}

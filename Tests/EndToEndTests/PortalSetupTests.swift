import DuskCore
import Harness
import Posix
import Testing
import Text

/// Portals that cannot run here: a script gives the version, and the files are checked against the
/// rules in the portal's source.
@Suite struct PortalSetupTests {
  let settings = "org.freedesktop.impl.portal.Settings"
  let folder = "home/.local/share/duskd/portals/"
  let own = "home/.config/xdg-desktop-portal/sway-portals.conf"

  func install(_ session: TestSession, version: String) throws {
    session.environment["XDG_CURRENT_DESKTOP"] = "sway"
    try session.script("libexec/xdg-desktop-portal", "echo xdg-desktop-portal \(version)")
    try session.write(
      "share/dbus-1/services/org.freedesktop.portal.Desktop.service",
      "[D-BUS Service]\nExec=\(session.root)/libexec/xdg-desktop-portal\n")
    for name in ["gtk", "kde", "unused"] {
      try addBackend(session, name, desktop: name == "kde" ? "KDE" : "x")
    }
    try session.write(
      "share/xdg-desktop-portal/sway-portals.conf",
      "[preferred]\ndefault=kde;gtk\nx.ScreenCast=wlr\n")
    for name in [".config", ".local/share"] { try Files.createFolder(session.path("home/" + name)) }
  }

  func addBackend(_ session: TestSession, _ name: String, desktop: String) throws {
    try session.write(
      "share/xdg-desktop-portal/portals/\(name).portal",
      "[portal]\nDBusName=a.\(name)\nInterfaces=\(settings);x.FileChooser;\nUseIn=\(desktop)\n")
  }

  func snapshot(_ session: TestSession) throws -> String {
    try session.output([
      "sh", "-c", #"cd && find . -printf '%p %m %l\n' -type f -exec cksum {} + | sort"#,
    ])
  }

  @Test(arguments: [
    ("1.16.0", "a.gtk a.kde a.unused"), ("1.18.4", "a.gtk a.kde"), ("1.19.0", "a.kde"),
    ("1.20.0", "a.kde a.gtk"),
  ])
  func beforeUserFoldersAFolderIsGenerated(version: String, order: String) throws {
    try TestSession.run(on: nil) { session in
      try install(session, version: version)
      let before = try snapshot(session)
      let enable = try session.run(["duskctl", "portal", "enable"])
      #expect(
        enable.status == .exited(0) && enable.errors.contains("not installed")
          && enable.errors.contains("systemd"))
      #expect(enable.lines.count == Files.names(in: session.path(folder)).count + 1)
      #expect(
        session.read(folder + "duskd.portal") == Files.text(Project.root + "/dbus/duskd.portal"))
      #expect(
        session.read(folder + "kde.portal")
          == "[portal]\nDBusName=a.kde\nInterfaces=x.FileChooser;\nUseIn=KDE\n")
      #expect(session.read(folder + "settings-backends")?.words == order.words)
      let entries = session.read(folder + "portals.conf")?.parts("\n").filter { !$0.hasPrefix("#") }
      #expect(
        entries
          == (version == "1.16.0"
            ? nil : ["[preferred]", "default=kde;gtk", "x.ScreenCast=wlr", "\(settings)=duskd;"]))
      #expect(try session.duskctl("portal", "enable") == "")

      try addBackend(session, "later", desktop: "sway")
      try Files.remove(session.path("share/xdg-desktop-portal/portals/unused.portal"))
      try session.duskctl("portal", "refresh")
      #expect(
        session.read(folder + "later.portal") != nil
          && session.read(folder + "unused.portal") == nil)
      try session.duskctl("portal", "disable")
      #expect(try snapshot(session) == before)
    }
  }

  @Test(arguments: [
    nil, "[preferred]\r\norg.freedesktop.impl.portal.Settings = gtk\r\nx.Mine=a", "# empty\n",
  ])
  func laterTheEntriesInForceAreCarriedOver(existing: String?) throws {
    try TestSession.run(on: nil) { session in
      try install(session, version: "1.22.1")
      if let existing { try session.write(own, existing, mode: 0o600) }
      let before = try snapshot(session)
      try session.duskctl("portal", "enable")
      let entries = try #require(session.read(own)).parts("\n").map(\.trimmed).filter {
        !$0.hasPrefix("#")
      }
      let carried = ["default=kde;gtk", "x.ScreenCast=wlr", "\(settings)=duskd;kde;gtk;"]
      #expect(
        entries == ["[preferred]"]
          + (existing?.contains("Mine") == true ? ["x.Mine=a", "\(settings)=duskd;gtk;"] : carried))
      #expect(session.read("home/.local/share/xdg-desktop-portal/portals/duskd.portal") != nil)
      #expect(try session.duskctl("portal", "enable") == "")
      #expect(try session.duskctl("portal", "status").contains("Set up: enabled"))
      try session.duskctl("portal", "disable")
      #expect(try snapshot(session) == before)
    }
  }

  @Test func disableKeepsWhatTheUserAddedSince() throws {
    try TestSession.run(on: nil) { session in
      try install(session, version: "1.20.1")
      try session.duskctl("portal", "enable")
      try session.write(own, try #require(session.read(own)) + "x.Mine=a\n")
      try session.duskctl("portal", "disable")
      #expect(session.read(own) == "[preferred]\ndefault=kde;gtk\nx.ScreenCast=wlr\nx.Mine=a\n")
    }
  }

  @Test func anEditedDropInIsSetAside() throws {
    try TestSession.run(on: nil) { session in
      try install(session, version: "1.16.0")
      try session.duskctl("portal", "enable")
      let dropIn = "home/.config/systemd/user/xdg-desktop-portal.service.d/duskd.conf"
      let edited = try #require(session.read(dropIn)) + "Environment=MINE=1\n"
      try session.write(dropIn, edited)
      try session.duskctl("portal", "disable")
      #expect(session.read(dropIn) == nil && session.read(dropIn + ".disabled") == edited)
    }
  }

  @Test func aManagedFileIsLeftAloneAndTheLinesArePrinted() throws {
    try TestSession.run(on: nil) { session in
      try install(session, version: "1.20.3")
      try session.write("store", "[preferred]\ndefault=gtk\n")
      try Files.replaceLink(session.path(own), target: session.path("store"))
      let enable = try session.run(["duskctl", "portal", "enable"])
      #expect(enable.lines.suffix(2) == ["[preferred]", "\(settings)=duskd;gtk;"])
      #expect(enable.status == .exited(1) && session.read(own) == "[preferred]\ndefault=gtk\n")
    }
  }
}

import DBus
import DuskBus
import Harness
import Linux
import Testing

/// On homes that the real releases have written: see Tests/Data/record.
@Suite struct MigrationTests {
  static let releases = ["1.0", "1.1", "1.2"]
  static let data = Project.root + "/Tests/Data"
  let applications = "user/.local/share/applications/"
  let dropIn = "user/.config/systemd/user/xdg-desktop-portal.service.d/duskd.conf"

  /// Returns the start of a command that runs in that home, with this release installed there.
  func upgrade(from release: String, in session: TestSession) throws -> [String] {
    let home = session.path("user")
    try session.output(["cp", "-r", "\(Self.data)/\(release)", home])
    try session.output(["cp", "-r", Self.data + "/before/system", home])
    // It has no desktop to give a look back to.
    try session.output(["rm", "-rf", home + "/.local/state"])
    try session.output(
      ["install", "-D", "-t", home + "/.local/bin"]
        + Project.programs.map { "\(Project.binaries)/\($0)" })
    return [
      "bwrap", "--dev-bind", "/", "/", "--tmpfs", "/home", "--bind", home, "/home/user",
      "--die-with-parent", "env", "HOME=/home/user", "PATH=/home/user/.local/bin:/usr/bin",
      "XDG_DATA_DIRS=/home/user/system/share:\(session.environment["XDG_DATA_DIRS"] ?? "")",
    ]
  }

  /// What differs from the home as it was before any release, but for duskd's own files.
  func leftovers(in session: TestSession) throws -> [String] {
    func checksums(_ home: String) throws -> Set<String> {
      let list = #"cd "$0" && find .config .local/share -type f -exec cksum {} +"#
      return Set(try session.run(["sh", "-c", list, home]).lines)
    }
    let differing = try checksums(session.path("user"))
      .symmetricDifference(checksums(Self.data + "/before"))
    return Set(differing.map { $0.words[2].baseName }).subtracting(["duskd.conf"]).sorted()
  }

  func launch(_ entry: String, _ inHome: [String], _ session: TestSession) throws -> String? {
    try Files.remove(session.path("user/launched"))
    // The app has to outlive the launcher, and so bubblewrap has to.
    let script = #"gio launch "$0" /tmp/file && until [ -s ~/launched ]; do sleep 0.02; done"#
    try session.output(inHome + ["sh", "-c", script, "/home/user/" + entry])
    return session.read("user/launched")
  }

  @Test(arguments: releases) func theDaemonGivesWrappedEntriesBackByItself(release: String) throws {
    try TestSession.run { session in
      let inHome = try upgrade(from: release, in: session)
      let mine = session.path(applications + "mine.desktop")
      try session.output(["chmod", "750", mine])
      let daemon = try session.startDaemon(under: inHome)
      try session.wait(for: "the migration") { daemon.errors.contains("saved-as.desktop") }

      let before = Self.data + "/before/"
      #expect(try Files.read(mine) == Files.read(before + ".local/share/applications/mine.desktop"))
      #expect(Files.permissions(of: mine) == 0o750)
      #expect(
        session.read(applications + "saved-as.desktop")
          == Files.text(before + "system/share/applications/org.example.Viewer.desktop"))
      for gone in ["org.example.Viewer.desktop", "../dbus-1/services/org.example.Viewer.service"] {
        #expect(session.read(applications + gone) == nil)
      }
      #expect(session.read(applications + "mimeinfo.cache")?.contains("Viewer") != true)
      #expect(try session.output(inHome + ["duskctl", "__migrate"]) == "")
    }
  }

  @Test(arguments: releases) func noEntryOrCopyEverFailsToStartItsApp(release: String) throws {
    try TestSession.run { session in
      let inHome = try upgrade(from: release, in: session)
      func launchAll() throws -> [String?] {
        try [
          ".config/autostart/org.example.Viewer.desktop",
          ".local/share/applications/saved-as.desktop", ".local/share/applications/mine.desktop",
        ].map { try launch($0, inHome, session) }
      }
      let viewer = "<a $b><100%><--></tmp/file>"
      let expected = [viewer, viewer, "<mine></tmp/file>"]
      #expect(try launchAll() == expected)
      try session.output(inHome + ["duskctl", "disable"])
      #expect(try launchAll() == expected)
      try Files.remove(session.path("user/.local/bin/duskctl"))
      #expect(try launchAll() == expected)
    }
  }

  @Test(arguments: releases) func anEditedEntryKeepsItsEditsAndAManagedOneIsLeftAlone(
    release: String
  ) throws {
    try TestSession.run { session in
      let inHome = try upgrade(from: release, in: session)
      let viewer = applications + "org.example.Viewer.desktop"
      let original = Self.data + "/before/system/share/applications/org.example.Viewer.desktop"
      try session.output(["cp", original, session.path("expected")])
      try session.output(
        ["sed", "-i", "s/^Exec=/Exec=env A=1 /"] + [viewer, "expected"].map(session.path))
      let link = session.path(applications + "mine.desktop")
      try Files.move(link, to: session.path("user/store"))
      try Files.replaceLink(link, target: "../../../store")
      let stored = session.read("user/store")

      try session.output(inHome + ["duskctl", "__migrate"])
      #expect(session.read(viewer) == session.read("expected"))
      #expect(Files.linkTarget(link) != nil && session.read("user/store") == stored)
      #expect(
        try launch(".local/share/applications/mine.desktop", inHome, session) == "<mine></tmp/file>"
      )
    }
  }

  @Test(arguments: releases) func aCopyUnderAnotherIDOrWithAnotherTryExecIsTheUsers(release: String)
    throws
  {
    try TestSession.run { session in
      let inHome = try upgrade(from: release, in: session)
      let viewer = applications + "org.example.Viewer.desktop"
      let copies = ["work/org.example.Viewer.desktop", "rival.desktop"].map { applications + $0 }
      for copy in copies { try session.write(copy, #require(session.read(viewer))) }
      try session.output(["sed", "-i", "s|^TryExec=.*|TryExec=/opt/edited|", session.path(viewer)])
      try session.output(inHome + ["duskctl", "__migrate"])
      let original = session.read("user/system/share/applications/org.example.Viewer.desktop")
      for copy in copies { #expect(session.read(copy) == original) }
      #expect(session.read(viewer)?.replacing("TryExec=/opt/edited\n", with: "") == original)
      #expect(session.read(viewer) != original)
    }
  }

  @Test(arguments: releases + ["1.0-new-portal"])
  func disableUndoesAllThatAReleaseSetUp(release: String) throws {
    try TestSession.run { session in
      let inHome = try upgrade(from: release, in: session)
      #expect(try leftovers(in: session).count > 1)
      for copy in ["user/.config/autostart/org.example.Viewer", applications + "saved-as"] {
        try Files.remove(session.path(copy + ".desktop"))
      }
      try session.output(inHome + ["duskctl", "disable"])
      let launchers = ["duskd-launch.sh", "mine", "org.example.Viewer"]
      #expect(try leftovers(in: session).filter { !launchers.contains($0) } == [])
      #expect(session.read(dropIn) == nil)
    }
  }

  @Test func aPortalThatStillReadsTheFolderOfRelease1GetsTheSystemsBackends() throws {
    try TestSession.run { session in
      try session.output(upgrade(from: "1.0", in: session) + ["duskctl", "__migrate"])
      let folder = "user/.local/share/duskd/portals/"
      #expect(session.read(dropIn) == nil)
      #expect(Files.names(in: session.path(folder)) == ["gnome-portals.conf", "gtk.portal"])
      #expect(
        session.read(folder + "gtk.portal")
          == session.read("user/system/share/xdg-desktop-portal/portals/gtk.portal"))
      #expect(
        session.read(folder + "gnome-portals.conf")
          == session.read("user/.config/xdg-desktop-portal/gnome-portals.conf"))
    }
  }

  @Test(arguments: ["1.1", "1.2"]) func aDropInOfTheFrontComesToSpareOpenedApps(release: String)
    throws
  {
    try TestSession.run { session in
      let inHome = try upgrade(from: release, in: session)
      let command = session.read(dropIn)?.parts("\n").filter { $0.hasPrefix("ExecStart") }
      try session.output(inHome + ["duskctl", "__migrate"])
      let lines = try #require(session.read(dropIn)).parts("\n")
      #expect(lines.count { $0 == "KillMode=process" } == 1)
      #expect(lines.filter { $0.hasPrefix("ExecStart") } == command)
    }
  }

  @Test(arguments: releases) func theOverridesOpenWhole(release: String) throws {
    try TestSession.run { session in
      let file = "/.local/state/duskd/overrides"
      let stored = try #require(Files.text("\(Self.data)/\(release)\(file)"))
      try session.write("home" + file, stored)
      let daemon = try session.startDaemon(TestClock(session).variables)
      #expect(try session.storedApps() == ["firefox-esr": "light", "org.example.Viewer": "dark"])
      #expect(try session.property("Override") == .string("dark") && daemon.errors == "")
      let until = stored.words.drop { $0 != "until" }.dropFirst().first.flatMap { UInt64($0) }
      #expect((until == nil) == (release == "1.0"))
      #expect(try session.property("OverrideUntil") == .uint64((until ?? 0) * 1_000_000))
    }
  }

  /// Each had turned a light desktop dark, and owed the way back.
  @Test(arguments: [("1.1", "sync-gnome"), ("1.2", "ledgers/gnome")])
  func theUsersOwnSettingComesBack(release: String, name: String) throws {
    try TestSession.runDesktop { session in
      let file = "/.local/state/duskd/" + name
      try session.write("home" + file, #require(Files.text("\(Self.data)/\(release)\(file)")))
      try session.setDesktop("prefer-dark")
      try session.configure("[desktop]\nsync = true")
      try session.startDaemon()
      let key = ["dconf", "read", "/org/gnome/desktop/interface/color-scheme"]
      try session.wait(for: "the restore") { try session.output(key) == "'prefer-light'" }
      #expect(session.read("home/.local/state/duskd/sync-gnome") == nil)
    }
  }
}

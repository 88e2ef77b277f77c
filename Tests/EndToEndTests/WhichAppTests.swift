import DBus
import DuskBus
import Glibc
import Harness
import Linux
import Testing

/// Real processes, behind the real portal. `IdentificationTests` has many more cases.
@Suite struct WhichAppTests {
  let twoConnections = ["python3", Project.root + "/Tests/Scripts/two-connections.py"]
  let dbusSend = """
    dbus-send --print-reply=literal --dest=\(Endpoint.portal.name) \(Endpoint.portal.path) \
    \(Endpoint.portal.interface).Read string:org.freedesktop.appearance string:color-scheme
    """

  func id(of child: Child, in session: TestSession) throws -> String? {
    try session.client().ask(.appID(of: UInt32(child.id))).first?.string
  }

  func rows(_ session: TestSession) throws -> [String] {
    try session.duskctl("apps").parts("\n").dropFirst().map(\.words).map {
      "\($0[0]) \($0[$0.count - 3])"
    }
  }

  @Test func aRegistrationOnOneConnectionGoesForAllButNeverNamesAFlatpak() throws {
    try TestSession.runBehindFront { session, _, _ in
      try session.installApp("org.example.Host")
      try session.installApp(
        "org.example.Boxed", exec: "boxed", more: "X-Flatpak=org.example.Boxed")
      for app in ["Host", "Boxed"] {
        try session.duskctl("set", "dark", "--app", "org.example." + app)
      }
      let host = try session.spawn(twoConnections + ["org.example.Host"])
      try session.waitFor(host, toPrint: ["first 0", "second 1", "first 1"])
      let impostor = try session.spawn(twoConnections + ["org.example.Boxed"])
      try session.waitFor(impostor, toPrint: ["first 0", "second 0"])
      #expect(try id(of: impostor, in: session) == "two-connections.py")
    }
  }

  @Test func aChildThatAsksIsItsAppUnlessItWasTyped() throws {
    try TestSession.runBehindFront { session, _, _ in
      // Compiled programs that run a command: one with a pipe, and one as a terminal does.
      try session.output(["cp", "/usr/bin/flock", session.path("ide")])
      try session.output(["cp", "/usr/bin/script", session.path("terminal")])
      for name in ["ide", "terminal"] {
        try session.installApp("org.example." + name, exec: session.path(name))
        try session.call("SetAppOverride", "org.example." + name, "dark")
      }
      func scheme(_ command: [String]) throws -> String? { try session.output(command).words.last }
      let ide = [session.path("ide"), session.root, "-c", dbusSend + "; true"]
      #expect(try scheme(ide) == "1")
      #expect(try scheme([session.path("terminal"), "-qc", dbusSend, "/dev/null"]) == "0")
    }
  }

  @Test func anEntryThatRunsAToolOfTheBusStandsForNoOtherRunOfIt() throws {
    try TestSession.runBehindFront { session, _, _ in
      try session.installApp("org.example.Keyboard", exec: "dbus-send --dest=a.b /c a.b.Show")
      try session.call("SetAppOverride", "org.example.Keyboard", "dark")
      #expect(try session.output(dbusSend.words).words.last == "0")
    }
  }

  @Test(arguments: [false, true]) func anEntryThatIsEditedInPlaceNamesItsNewProgram(isLink: Bool)
    throws
  {
    try TestSession.run { session in
      try session.installApp("org.example.Edited")
      let entry = session.path("share/applications/org.example.Edited.desktop")
      if isLink {
        try Files.move(entry, to: session.path("in-dotfiles"))
        try Files.replaceLink(entry, target: session.path("in-dotfiles"))
      }
      try session.startDaemon()
      let program = try session.spawn(["sleep", "600"])
      try session.wait(for: "the program") { try id(of: program, in: session) == "sleep" }
      try session.output(["sh", "-c", #"echo Exec=sleep >>"$0""#, entry])
      #expect(try id(of: program, in: session) == "org.example.Edited")
    }
  }

  @Test func twoElectronAppsAreTwo() throws {
    try TestSession.runBehindFront { session, _, _ in
      try session.output(["cp", "/usr/bin/python3", session.path("electron")])
      for name in ["a", "b"] {
        try session.writeApp("lib/\(name)/app.asar")
        try session.script(
          "start-" + name, "exec \(session.root)/electron \(session.root)/lib/\(name)/app.asar Read"
        )
        try session.installApp("org.example." + name, exec: session.path("start-" + name))
      }
      try session.duskctl("set", "dark", "--app", "org.example.b")
      let apps = try ["a", "b"].map { try session.start([session.path("start-" + $0)]) }
      #expect(apps.map(\.lines) == [["read 0"], ["read 1"]])
    }
  }

  @Test func aProgramsNameThatTwoAppsShareJoinsNeither() throws {
    try TestSession.runBehindFront { session, _, _ in
      try session.output(["cp", "/usr/bin/python3", session.path("electron")])
      var apps: [Child] = []
      for name in ["a", "b"] {
        try session.writeApp("lib/\(name)/app.asar")
        apps.append(
          try session.start([
            session.path("electron"), session.path("lib/\(name)/app.asar"), "Read",
          ]))
        try session.write("\(name).AppImage", "")
        try session.installApp("image-" + name, exec: session.path("\(name).AppImage"))
        try session.writeApp("\(name)/main.py")
        _ = try session.start(
          ["python3", session.path("\(name)/main.py"), "Read"],
          ["APPIMAGE": session.path("\(name).AppImage"), "APPDIR": session.path(name)])
      }
      #expect(try rows(session).count == 4)
      for id in ["a", "image-a"] { try session.duskctl("set", "dark", "--app", id) }
      try session.waitFor(apps[0], toPrint: ["read 0", "1"])
      for id in ["app.asar", "main.py"] {
        #expect(try session.duskctl("get", "--app", id) == "light")
      }
    }
  }

  @Test func entriesThatOnlyLookAlikeStayApart() throws {
    try TestSession.run { session in
      try session.script("jail", "")
      for name in ["a", "b"] {
        try Files.replaceLink(session.path(name), target: session.path("jail"))
        try session.installApp("jailed-" + name, exec: session.path(name) + " %U")
        try session.installApp("terminal-" + name, exec: "sleep --app-id=" + name)
      }
      try session.startDaemon()
      for app in ["jailed", "terminal"] {
        try session.duskctl("set", "dark", "--app", app + "-a")
        #expect(try session.duskctl("get", "--app", app + "-b") == "light")
      }
    }
  }

  @Test func anAppImageIsItsEntry() throws {
    try TestSession.runBehindFront { session, _, _ in
      try session.write("Paint.AppImage", "")
      try session.installApp("org.example.Paint", exec: session.path("Paint.AppImage"))
      try session.writeApp("mount/usr/bin/painter")
      try session.duskctl("set", "dark", "--app", "org.example.Paint")
      let app = try session.start(
        ["python3", session.path("mount/usr/bin/painter"), "Read"],
        ["APPIMAGE": session.path("Paint.AppImage"), "APPDIR": session.path("mount")])
      #expect(try rows(session) == ["org.example.Paint dark"])
      try session.duskctl("set", "follow", "--app", "org.example.Paint")
      try session.waitFor(app, toPrint: ["read 1", "0"])
    }
  }

  @Test func entriesThatShareAProcessShareAnOverrideHooksAndLinks() throws {
    try TestSession.runDesktop { session in
      for (id, option) in [
        ("office", ""), ("office-calc", "--calc"), ("office-writer", "--writer"),
      ] {
        try session.installApp(id, exec: "python3 \(session.root)/apps/office/office \(option) %U")
      }
      try session.write(TestSession.overridesFile, "format 1\napp office-calc dark\n")
      try session.script("home/.config/duskd/hooks.d/office-writer/note", #"echo "$1" >>~/hooked"#)
      try session.configure(
        "[link a]\npath = ~/link\nlight = /day\ndark = /night\napp = office-calc")
      try session.startDaemon(["DISPLAY": ""])
      #expect(try session.duskctl("get", "--app", "office-writer") == "dark")
      try session.startPortalBehindFront()
      try session.waitForFront()
      let app = try session.startApp("office")
      let watcher = try session.start(["duskctl", "watch", "--app", "office-calc"])

      #expect(try session.run(["duskctl", "set", "light", "--app", "office-writer"]).errors == "")
      try session.waitFor(app, toPrint: ["read 1", "2"])
      try session.waitFor(watcher, toPrint: ["dark", "light"])
      try session.wait(for: "the hook") { session.read("home/hooked") == "dark\nlight\n" }
      #expect(Files.linkTarget(session.path("home/link")) == "/day")
      #expect(try rows(session) == ["office light"])
      #expect(try session.storedApps() == ["office-writer": "light"])
    }
  }

  @Test func aLinyapsAppIsASandbox() throws {
    try TestSession.runBehindFront { session, _, _ in
      let sandbox = try session.sandbox(
        info: "[Application]\nId=org.example.Deep\n", at: "/.linyaps")
      try session.output(sandbox + ["duskctl", "set", "dark", "--app", "org.example.Deep"])
      #expect(try session.run(sandbox + ["duskctl", "set", "dark"]).errors.contains("sandboxed"))
      #expect(try session.startApp("any", under: sandbox).lines == ["read 1"])
    }
  }

  @Test func theNameThatRunGivesOutlivesEverything() throws {
    try TestSession.runBehindFront { session, daemon, portal in
      func run(_ app: String) -> [String] { ["duskctl", "run", "--app", app, "--"] }
      try session.duskctl("set", "dark", "--app", "outer")
      try session.duskctl("set", "light", "--app", "inner")
      // An orphan with no variables of ours, as Electron's launchers leave.
      let bus = "DBUS_SESSION_BUS_ADDRESS=\(session.environment["DBUS_SESSION_BUS_ADDRESS"] ?? "")"
      let orphan = try session.startApp(
        "app", under: run("outer") + ["sh", "-c", #""$@" &"#, "sh", "env", "-i", bus])
      let nested = try session.startApp("app", under: run("outer") + run("inner"))
      let boxed = try session.startApp("app", under: run("outer") + session.flatpak("a.Boxed"))
      #expect([orphan, nested, boxed].map(\.lines) == [["read 1"], ["read 2"], ["read 0"]])

      daemon.stop()
      portal.stop()
      try session.startDaemon(["DISPLAY": ""])
      try session.startPortalBehindFront()
      try session.duskctl("set", "light", "--app", "outer")
      try session.duskctl("set", "dark", "--app", "inner")
      try session.wait(for: "both to flip") { [orphan, nested].map(\.lines.last) == ["2", "1"] }
    }
  }
}

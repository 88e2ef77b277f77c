import DBus
import DuskCore
import Harness
import Posix
import Testing
import Text

@Suite struct WrapTests {
  let copy = "home/.local/share/applications/org.example.App.desktop"

  /// An app that writes down its arguments, and whether it is behind a relay.
  func install(_ session: TestSession) throws {
    try session.script(
      "my app/record",
      #"case $DBUS_SESSION_BUS_ADDRESS in *relay*) via=relay;; *) via=direct;; esac"# + "\n"
        + #"printf '<%s>' $via "$@" >"$HOME/launched""#)
    let program = #""\#(session.root)/my app/record""#
    try session.installApp(
      "org.example.App", exec: program + #" "a \\$b" 100%% -- %F"#,
      more: """
        DBusActivatable=true
        MimeType=text/plain;
        Actions=new;

        [Desktop Action new]
        Name=New
        Exec=\(program) --new

        """)
    try session.output(["update-desktop-database", session.path("share/applications")])
  }

  func launch(_ session: TestSession) throws -> String? {
    try Files.remove(session.path("home/launched"))
    try session.output(["gio", "launch", session.path(copy), "/tmp/some file"])
    try session.wait(for: "the launch") { session.read("home/launched")?.isEmpty == false }
    return session.read("home/launched")
  }

  @Test func aWrappedEntryIsValidLaunchesAndOutlivesDuskd() throws {
    try TestSession.run { session in
      try install(session)
      try session.startDaemon()
      let duskctl = session.path(#"odd $x "%U" \ -- /duskctl"#)
      try session.output(["install", "-D", Project.binaries + "/duskctl", duskctl])
      try session.output([duskctl, "wrap", "org.example.App"])
      let wrapped = try #require(session.read(copy))
      #expect(try session.output([duskctl, "wrap", "org.example.App.desktop"]) == "")
      #expect(session.read(copy) == wrapped)
      #expect(wrapped.parts("\n").count { $0.contains(" --duskd-run ") } == 2)
      #expect(try session.output(["desktop-file-validate", session.path(copy)]) == "")
      #expect(try session.duskctl("list") == "org.example.App  follow  wrapped")
      #expect(try session.output(["gio", "mime", "text/plain"]).contains("org.example.App"))
      #expect(try launch(session) == "<relay><a $b><100%><--></tmp/some file>")
      try Files.remove(duskctl)
      #expect(try launch(session) == "<direct><a $b><100%><--></tmp/some file>")
      for _ in 1...2 { try session.duskctl("unwrap", "org.example.App") }
      #expect(Files.names(in: session.path(copy).parentPath) == ["duskd-launchers"])
    }
  }

  @Test func theFirstWordAndACopyStartTheAppEvenAfterUnwrap() throws {
    try TestSession.run { session in
      try install(session)
      try session.duskctl("wrap", "org.example.App")
      let wrapped = try #require(session.read(copy))
      let word = try #require(
        wrapped.parts("\n").lazy.compactMap { $0.after(prefix: "Exec=") }.first?.words.first)
      try session.output([word, "file"])
      #expect(session.read("home/launched")?.hasPrefix("<relay><a $b>") == true)
      try session.duskctl("unwrap", "--all")
      try session.write(copy, wrapped)
      #expect(try launch(session) == "<direct><a $b><100%><--></tmp/some file>")
    }
  }

  @Test(arguments: ["a", "b"]) func defaultsStayForGLibAndXdgOpen(wrapped: String) throws {
    try TestSession.run { session in
      for name in ["a", "b"] {
        try session.script(name, #"echo \#(name) "$1" >"$HOME/opened""#)
        try session.installApp(
          name, exec: session.path(name) + " %u", more: "MimeType=x-scheme-handler/test;\n")
      }
      try session.output(["update-desktop-database", session.path("share/applications")])
      func defaults() throws -> [String] {
        try session.output(["xdg-open", "test:a b"])
        return [
          try session.output(["gio", "mime", "x-scheme-handler/test"]),
          session.read("home/opened") ?? "",
        ]
      }
      session.environment["DISPLAY"] = ":none"
      let before = try defaults()
      #expect(before[1] == "a test:a b\n")
      for command in ["wrap", "unwrap"] {
        try session.duskctl(command, wrapped)
        #expect(try defaults() == before)
      }
      #expect(session.read(copy.parentPath + "/mimeinfo.cache") == nil)
    }
  }

  @Test(arguments: [
    ("a b", "app"), ("100%", "app"), ("home", "A=1 app"), ("home", "cd /opt && app"),
  ])
  func refusesWhatSomeLauncherWouldBreak(home: String, exec: String) throws {
    try TestSession.run { session in
      try session.installApp("app", exec: exec)
      let child = try session.run(["duskctl", "wrap", "app"], ["HOME": session.path(home)])
      #expect(
        child.status == .exited(1) && child.errors.contains("duskctl enable") && child.output == "")
    }
  }

  /// A file in the way stops `wrap` at each of its steps, as a full disk or a kill would.
  @Test(arguments: ["applications/duskd-launchers", "dbus-1"])
  func aStepThatFailsIsReportedAndBreaksNothing(blocked: String) throws {
    try TestSession.run { session in
      try install(session)
      try session.write(
        "share/dbus-1/services/org.example.App.service", "[D-BUS Service]\nExec=app\n")
      try session.write("home/.local/share/" + blocked, "")
      let child = try session.run(["duskctl", "wrap", "org.example.App"])
      #expect(
        child.status == .exited(1) && child.errors.contains(blocked)
          && !child.errors.contains("obeys"))
      #expect(session.read(copy) == nil)
    }
  }

  @Test(arguments: ["env A=1 app", "flatpak run org.example.App"]) func anEntryGoesWithItsApp(
    exec: String
  ) throws {
    try TestSession.run { session in
      let program = exec.hasPrefix("env") ? "bin/app" : "bin/org.example.App"
      try session.script(program, "true")
      session.environment["PATH"] = session.path("bin") + ":" + (session.environment["PATH"] ?? "")
      try session.installApp("org.example.App", exec: exec)
      try session.duskctl("wrap", "org.example.App")
      let load = [
        "python3", "-c",
        "from gi.repository import Gio; Gio.DesktopAppInfo.new('org.example.App.desktop')",
      ]
      try session.output(load)
      for file in [program, "share/applications/org.example.App.desktop"] {
        try Files.remove(session.path(file))
      }
      #expect(try session.run(load).status == .exited(1))
    }
  }

  @Test func anEntryWithSpacesInItsNameHasOneIDEverywhere() throws {
    try TestSession.run { session in
      try session.startDaemon()
      try session.installApp("Paper Notes 2", exec: "sleep 600")
      try session.duskctl("set", "dark", "--app", "Paper Notes 2.desktop")
      try session.duskctl("wrap", "Paper Notes 2")
      #expect(session.read(copy.parentPath + "/Paper Notes 2.desktop") != nil)
      #expect(try session.duskctl("list") == "Paper_Notes_2  dark  wrapped")
      #expect(
        try session.duskctl("get", "--pid", "\(session.spawn(["sleep", "600"]).id)") == "dark")
      try session.duskctl("unwrap", "Paper_Notes_2")
      #expect(session.read(copy.parentPath + "/Paper Notes 2.desktop") == nil)
    }
  }

  @Test func needsNoQuotesAndIsNeverWrappedTwice() throws {
    try TestSession.run { session in
      try session.installApp("org.example.App", exec: "viewer %U")
      let folders = ["XDG_DATA_DIRS": "\(session.root)/home/.local/share/:\(session.root)/share"]
      for _ in 1...2 { try session.output(["duskctl", "wrap", "org.example.App"], folders) }
      // xdg-open splits the line at spaces, and dbus-broker knows no key file escapes.
      let exec = try #require(session.read(copy)?.parts("\n").first { $0.hasPrefix("Exec=") })
      #expect(exec.words.suffix(from: 1) == ["--duskd-run", "viewer", "%U"])
      #expect(!exec.contains("\"") && !exec.contains("\\"))
    }
  }

  @Test func busActivationGoesThroughTheRelayToo() throws {
    try TestSession.run { session in
      try install(session)
      try session.write(
        "share/dbus-1/services/org.example.App.service",
        "[D-BUS Service]\nName=org.example.App\nExec='\(session.root)/my app/record' --service\n")
      try session.duskctl("wrap", "org.example.App")
      let service = session.path("home/.local/share/dbus-1/services/org.example.App.service")
      try session.output(["cp", service, session.path("services")])
      try session.client().wait(.bus, "ReloadConfig")
      try session.client().call(
        .bus, "StartServiceByName", [.string("org.example.App"), .uint32(0)]
      ) { _ in }
      try session.wait(for: "activation") { session.read("home/launched") == "<relay><--service>" }
      try session.duskctl("unwrap", "org.example.App")
      #expect(!Files.exists(service))
    }
  }

  @Test func theUsersOwnEntryComesBackByteForByte() throws {
    try TestSession.run { session in
      try install(session)
      let own =
        [0x23, 0xe9, 0x0a]
        + Array("[Desktop Entry]\r\nExec = mine %U\r\n DBusActivatable=true".utf8)
      try Files.replace(session.path(copy), with: own, mode: 0o755)
      for option in [[], ["--force-theme"], []] {
        try session.output(["duskctl", "wrap", "org.example.App"] + option)
        #expect(session.read(copy)?.contains("--duskd-run mine %U") == true)
      }
      #expect(
        session.read(copy.parentPath + "/duskd-launchers/org.example.App")?.contains(
          "--force-theme") == true)
      try session.duskctl("unwrap", "org.example.App")
      #expect(try Files.read(session.path(copy)) == own)
      #expect(Files.permissions(of: session.path(copy)) == 0o755)
    }
  }

  @Test func aCopyIsRefreshedUnlessTheUserEditedIt() throws {
    try TestSession.run { session in
      try session.installApp("org.example.App", exec: "old")
      try session.duskctl("wrap", "org.example.App")
      try session.installApp("org.example.App", exec: "new")
      try session.duskctl("wrap", "org.example.App")
      try session.write(copy, try #require(session.read(copy)) + "Comment=mine\n")
      try session.duskctl("unwrap", "org.example.App")
      #expect(session.read(copy)?.hasSuffix("App\nExec=new\nComment=mine\n") == true)
    }
  }

  @Test(arguments: [true, false]) func aManagedEntryIsLeftAlone(isLink: Bool) throws {
    try TestSession.run { session in
      let text = "[Desktop Entry]\nExec=mine\n"
      try session.write(isLink ? "store" : copy, text, mode: isLink ? 0o644 : 0o444)
      if isLink { try Files.replaceLink(session.path(copy), target: session.path("store")) }
      let child = try session.run(["duskctl", "wrap", "org.example.App"])
      #expect(child.status == .exited(1) && child.errors.contains("left alone"))
      #expect(session.read(copy) == text)
      for typed in ["app", "mine"] {
        #expect(try session.run(["duskctl", "wrap", typed]).errors.contains("'org.example.App'"))
      }
    }
  }
}

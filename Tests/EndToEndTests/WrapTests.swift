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
      #expect(wrapped.parts("\n").count { $0.hasPrefix("Exec=/bin/sh") } == 2)
      #expect(try session.output(["desktop-file-validate", session.path(copy)]) == "")
      #expect(try session.duskctl("list") == "org.example.App  follow  wrapped")
      #expect(try session.output(["gio", "mime", "text/plain"]).contains("org.example.App"))
      #expect(try launch(session) == "<relay><a $b><100%><--></tmp/some file>")
      try Files.remove(duskctl)
      #expect(try launch(session) == "<direct><a $b><100%><--></tmp/some file>")
      for _ in 1...2 { try session.duskctl("unwrap", "org.example.App") }
      #expect(Files.names(in: session.path(copy).parentPath) == [])
    }
  }

  @Test func needsNoQuotesAndIsNeverWrappedTwice() throws {
    try TestSession.run { session in
      try session.installApp("org.example.App", exec: "viewer %U")
      let folders = ["XDG_DATA_DIRS": "\(session.root)/home/.local/share/:\(session.root)/share"]
      for _ in 1...2 { try session.output(["duskctl", "wrap", "org.example.App"], folders) }
      // xdg-open splits the line at spaces, and dbus-broker knows no key file escapes.
      let exec = try #require(session.read(copy)?.parts("\n").first { $0.hasPrefix("Exec=") })
      #expect(exec.words.suffix(from: 3) == ["run", "--app=org.example.App", "--", "viewer", "%U"])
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
        #expect(session.read(copy)?.contains("-- mine %U") == true)
      }
      #expect(session.read(copy)?.contains("--force-theme") == true)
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

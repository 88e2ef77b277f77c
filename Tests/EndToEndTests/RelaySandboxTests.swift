import DBus
import DuskBus
import DuskCore
import Harness
import Posix
import Testing

@Suite struct RelaySandboxTests {
  static let read = [
    "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop",
    "org.freedesktop.portal.Settings",
  ]
  static let key = ["org.freedesktop.appearance", "color-scheme"]
  /// The same call through sd-bus, GDBus and libdbus.
  static let clients = [
    ["busctl", "--user", "call"] + read + ["Read", "ss"] + key,
    ["gdbus", "call", "-e", "-d", read[0], "-o", read[1], "-m", read[2] + ".Read"] + key,
    ["dbus-send", "--print-reply=literal", "--dest=" + read[0], read[1], read[2] + ".Read"]
      + key.map { "string:" + $0 },
  ]

  /// sd-bus finds no second address in this list. Flatpak's proxy uses GDBus.
  @Test(arguments: clients.dropFirst()) func aSandboxedChildGetsTheRealBus(client: [String]) throws
  {
    try TestSession.run { session in
      _ = try FakePortal(session, 2)
      try session.startDaemon()
      try session.call("SetAppOverride", "app", "dark")
      let run = ["duskctl", "run", "--app", "app", "--"]
      #expect(try session.output(run + client).last(where: \.isNumber) == "1")
      #expect(
        try session.output(run + session.flatpak("a.B") + client).last(where: \.isNumber) == "2")
    }
  }

  @Test(arguments: ["[Application]\nname=a.B\n", "nonsense"])
  func aSandboxThatReachesTheSocketIsRefused(info: String) throws {
    try TestSession.run { session in
      let app = try RelayedApp(session)
      let socket = session.path("run/duskd/" + Files.names(in: session.path("run/duskd"))[0])
      let list = ["busctl", "--address=unix:path=" + socket, "list"]
      try session.output(list)
      #expect(try session.run(session.sandbox(info: info) + list).status == .exited(1))
      try app.connection.wait(.bus, "GetId")
    }
  }

  @Test(arguments: [
    (["flatpak", "run", "--branch=stable", "org.example.App"], "org.example.App"),
    (["env", "A=b", "snap", "run", "editor"], "editor_editor"),
  ])
  func aSandboxedCommandGetsVariablesAndNoRelay(command: [String], app: String) throws {
    try TestSession.run { session in
      try session.startDaemon()
      try session.call("SetAppOverride", app, "dark")
      for name in ["flatpak", "snap"] { try session.script("bin/" + name, "env") }
      let path = "\(session.root)/bin:\(session.environment["PATH"] ?? "")"
      let child = try session.run(["duskctl", "run", "--"] + command, ["PATH": path])
      #expect(child.lines.contains("ADW_DEBUG_COLOR_SCHEME=prefer-dark"))
      #expect(child.errors.contains("until it restarts") && !child.output.contains("relay"))
    }
  }
}

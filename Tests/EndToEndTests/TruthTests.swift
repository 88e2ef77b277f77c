import DBus
import DuskBus
import Harness
import Linux
import Testing

/// The commands say when a change will not show.
@Suite struct TruthTests {
  @Test func appsSetAndDoctorAgreeOnEachApp() throws {
    try TestSession.runDesktop { session in
      try session.startDaemon(["DISPLAY": ""])
      for name in ["early", "asks", "deaf", "absent"] {
        try session.installApp(
          "org.example." + name, exec: "python3 " + session.path("apps/\(name)/\(name)"))
      }
      _ = try session.startApp("early", reading: nil)
      #expect(try session.run(["duskctl", "toggle"]).errors.contains("duskctl enable"))
      try session.startPortalBehindFront()
      try session.waitForFront()
      #expect(try session.run(["duskctl", "set", "dark"]).errors == "")
      _ = try session.startApp("asks")
      _ = try session.startApp("deaf", reading: nil)
      try session.output(["cp", "/bin/sleep", session.path("no-bus")])
      try session.spawn([session.path("no-bus"), "600"])

      let cases = [
        ("no-bus", "unreachable", "does not ask"), ("org.example.absent", "stopped", ""),
        ("org.example.asks", "live", ""), ("org.example.deaf", "unreachable", "does not ask"),
        ("org.example.early", "unknown", "restart it"),
      ]
      for (app, reach, hint) in cases {
        let set = try session.run(["duskctl", "set", "light", "--app", app])
        #expect(set.status == .exited(0) && set.output == "")
        #expect(
          hint.isEmpty
            ? set.errors == "" : set.errors.contains(hint) && set.errors.parts("\n").count == 1)
        let doctor = try session.run(["duskctl", "doctor", "--app", app])
        #expect(
          doctor.status == .exited(reach == "unreachable" ? 1 : 0)
            && !doctor.output.contains("configuration"))
      }
      let rows = try session.run(["duskctl", "apps", "--json"]).lines
      #expect(
        rows.map { $0.split(separator: #","advice":"#).first.map(String.init) }
          == cases.map { app, reach, _ in
            #"{"id":"\#(app)","name":"\#(app == "no-bus" ? "" : "App ")\#(app)","mode":"light","scheme":"light","reach":"\#(reach)""#
          })
      let doctor = try session.duskctl("doctor", "--app", "App org.example.asks")
      #expect(
        ["by its program", "has asked", "was told light", "setting of its own"].allSatisfy(
          doctor.contains))
      #expect(
        try session.call("ListRunningApps")?.elements.first
          == .variants([
            ("AppID", .string("org.example.asks")), ("Reach", .string("live")),
            ("Advice", .string("")),
          ]))
    }
  }

  @Test func anAppByItsName() throws {
    try TestSession.run { session in
      try session.startDaemon()
      try session.installApp("editor", more: "Name=Text Editor\nName[de]=Der Editor\n")
      for id in ["a", "b"] { try session.installApp(id, more: "Name=Web Browser\n") }
      try session.duskctl("set", "dark", "--app", "text editor")
      #expect(try session.duskctl("get", "--app", "Der Editor") == "dark")
      #expect(try session.run(["duskctl", "apps", "--all"]).lines.count == 4)
      for (typed, hint) in [
        ("Web Browser", "a, b"), ("Text Edtor", "'Text Editor' (editor)"), ("x y", "--all"),
      ] {
        let child = try session.run(["duskctl", "get", "--app", typed])
        #expect(child.status == .exited(2) && child.errors.contains(hint))
      }
    }
  }

  @Test func aSandboxMayUseNoneOfTheNewMethods() throws {
    try TestSession.run { session in
      try session.startDaemon()
      let (sandbox, object) = (try session.flatpak("a.B"), Endpoint.appearance)
      for call in ["ListRunningApps", "GetAppID uint32:1", "SetOverrideUntil string:dark uint64:0"]
      {
        let command =
          ["dbus-send", "--print-reply", "--dest=\(object.name)", "\(object.path)"]
          + "\(object.interface).\(call)".words
        #expect(try session.run(sandbox + command).errors.contains("AccessDenied"))
      }
    }
  }

  @Test func theDoctorNamesAFailedHookAMissingSchemeAndAnotherSwitcher() throws {
    try TestSession.run { session in
      try session.script("home/.config/duskd/hooks.d/broken", "exit 3")
      try session.configure("[desktop]\ndark-colors = Missing")
      try session.output(["cp", "/bin/sleep", session.path("darkman")])
      try session.spawn([session.path("darkman"), "600"])
      let daemon = try session.startDaemon()
      try session.wait(for: "the hook") { daemon.errors.contains("status 3") }
      let report = try session.run(["duskctl", "doctor"]).output
      #expect(
        ["broken exited with status 3", "'Missing'", "darkman is running"].allSatisfy(
          report.contains))
    }
  }

  @Test func statusSaysThatAppsHearNothingBeforeEnable() throws {
    try TestSession.run { session in
      try session.startDaemon()
      #expect(try session.run(["duskctl", "status"]).errors.contains("duskctl enable"))
      #expect(try session.run(["duskctl", "status", "--json"]).errors == "")
    }
  }
}

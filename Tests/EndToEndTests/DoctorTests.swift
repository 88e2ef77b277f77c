import DBus
import DuskBus
import Glibc
import Harness
import Testing

@Suite struct DoctorTests {
  func faults(_ session: TestSession, _ variables: [String: String] = [:]) throws -> [String] {
    let doctor = try session.run(["duskctl", "doctor"], variables)
    let lines = doctor.lines
    let faults = lines.indices.filter { lines[$0].hasPrefix("fault") }
    #expect(doctor.status == .exited(faults.isEmpty ? 0 : 1))
    #expect(faults.allSatisfy { lines[$0 + 1].contains("-> ") })
    return faults.map { lines[$0] }
  }

  func expect(_ faults: [String], name hints: [String]) {
    #expect(
      faults.count == hints.count && zip(faults, hints).allSatisfy { $0.contains($1) }, "\(faults)")
  }

  @Test func aHealthySessionAndThenEachFaultInFiles() throws {
    try TestSession.run { session in
      _ = try FakePortal(session, 1)
      try session.startDaemon()
      #expect(try session.duskctl("doctor").contains("gives 1 (dark) in "))
      try session.configure("[schedule]\nmode = moon")
      try session.write("home/.config/duskd/hooks.d/hook", "")
      expect(
        try faults(
          session,
          ["GTK_THEME": "Arc", "ADW_DEBUG_COLOR_SCHEME": "default", "QT_QPA_PLATFORMTHEME": "gtk3"]),
        name: [
          "GTK_THEME", "ADW_DEBUG_COLOR_SCHEME", "QT_QPA_PLATFORMTHEME", "duskd.conf:2",
          "hooks.d/hook",
        ])
    }
  }

  @Test func hooksThatCannotStartAndALinkNotMade() throws {
    try TestSession.run { session in
      try session.configure("[link a]\npath = /proc/link\nlight = /\ndark = /")
      for (name, text) in [("1", "echo"), ("2", "#!/bin/sh\r\n"), ("3", "#!/no/shell\n")] {
        try session.write("home/.config/duskd/hooks.d/" + name, text, mode: 0o755)
      }
      try session.startDaemon()
      expect(
        try faults(session), name: ["has not been made", "no #! line", "Windows", "'/no/shell'"])
    }
  }

  @Test func namesWhatHangsOrDisagreesWithoutHangingItself() throws {
    try TestSession.run { session in
      _ = try FakePortal(session, 1)
      for (name, value) in [("a", 1), ("b", 2), ("c", 1)] {
        let backend = Endpoint.backend(
          BusName(stringLiteral: "org.freedesktop.impl.portal.desktop." + name))
        _ = try FakePortal(session, UInt32(value), hangs: name == "c", as: backend)
        try session.write(
          "share/xdg-desktop-portal/portals/\(name).portal",
          "[portal]\nDBusName=\(backend.name)\nInterfaces=\(backend.interface)\n")
      }
      try session.startDaemon().send(SIGSTOP)
      let choice = "home/.config/xdg-desktop-portal/portals.conf"
      try session.write(choice, "[preferred]\ndefault=a\n")
      expect(try faults(session), name: ["duskd does not answer", "desktop.c does not answer"])
      try session.write(choice, "[preferred]\ndefault=*\n")
      expect(
        try faults(session),
        name: ["duskd does not answer", "desktop.c does not answer", "disagree"])
    }
  }

  @Test func startsNothingAndCopesWithNothing() throws {
    try TestSession.run { session in
      expect(
        try faults(session, ["DBUS_SESSION_BUS_ADDRESS": "unix:path=/nonexistent"]),
        name: ["session bus"])
      expect(try faults(session), name: ["duskd is not running"])
      for name in [Endpoint.appearance.name, Endpoint.portal.name] {
        try session.makeActivatable(name, "/bin/sh -c 'touch \(session.root)/started; exit 1'")
      }
      expect(try faults(session), name: [])
      #expect(session.read("started") == nil)
    }
  }
}

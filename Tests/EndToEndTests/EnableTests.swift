import DBus
import DuskBus
import Harness
import Linux
import Testing

/// `enable` and `disable` where the bus starts the portal. Scripts/portal.sh has them under systemd.
@Suite struct EnableTests {
  static let services = "home/.local/share/dbus-1/services"
  let service = services + "/org.freedesktop.portal.Desktop.service"
  let script = services + "/duskd-portal.sh"

  /// A script that says where it is installed, and with what it was started.
  func installPortal(_ session: TestSession, at place: String = "libexec") throws {
    session.environment["XDG_CURRENT_DESKTOP"] = "sway"
    try session.script("\(place)/xdg-desktop-portal", "echo \(place) \"$*\"")
    try session.write(
      "share/dbus-1/services/org.freedesktop.portal.Desktop.service",
      "[D-BUS Service]\nExec=\(session.root)/\(place)/xdg-desktop-portal --flag 'a b'\n")
    for name in [".config", ".local/share", ".local/state"] {
      try Files.createFolder(session.path("home/" + name))
    }
  }

  func snapshot(_ session: TestSession) throws -> String {
    try session.output([
      "sh", "-c", #"cd && find . -printf '%p %m %l\n' -type f -exec cksum {} + | sort"#,
    ])
  }

  @Test func theDoctorTellsAFrontThatIsNotInUseFromAMissingOne() throws {
    try TestSession.run(on: nil) { session in
      session.environment["XDG_DATA_HOME"] = session.path("home/data")
      try session.startDesktop()
      try session.startDaemon()
      try session.duskctl("enable")
      try session.client().wait(.frontService, "SetActive", [.bool(false)])
      #expect(try session.run(["duskctl", "doctor"]).output.contains("its front is not in use"))
    }
  }

  @Test(arguments: ["enable", "disable"]) func aPortalThatIsStillStartingIsReplaced(command: String)
    throws
  {
    try TestSession.runDesktop { session in
      try session.script(
        "slow-portal",
        """
        touch "$HOME/starting"
        until [ -e "$HOME/go" ]; do sleep 0.02; done
        exec /usr/libexec/xdg-desktop-portal
        """)
      try session.makeActivatable(Endpoint.portal.name, session.path("slow-portal"))
      try session.write(
        "share/dbus-1/services/\(Endpoint.portal.name).service",
        "[D-BUS Service]\nExec=\(session.path("slow-portal"))\n")
      if command == "disable" { try session.duskctl("portal", "enable") }
      try session.startDaemon()
      try session.wait(for: "the portal's start") { session.read("home/starting") != nil }
      let monitor = try session.spawn(["dbus-monitor", "member='StartServiceByName'"])
      try session.wait(for: "the monitor") { monitor.output.contains("NameLost") }

      let duskctl = try session.spawn(["duskctl", command])
      try session.wait(for: "duskctl to wait for the portal, or end") {
        monitor.output.contains(Endpoint.portal.name.description) || duskctl.status != nil
      }
      try session.write("home/go", "")
      try session.wait(for: "duskctl and the portal", within: .seconds(90)) {
        try duskctl.status != nil && session.isOwned(Endpoint.portal.name)
      }
      #expect(duskctl.status == .exited(0), "\(duskctl.errors)")
      #expect(try session.connect().frontState() == (command == "enable" ? .inUse : .absent))
    }
  }

  @Test(arguments: ["home", "a b'c\"$HOME`id`%s\\"])
  func oneCommandReachesARunningAppAndOneUndoesIt(home: String) throws {
    try TestSession.run(on: nil) { session in
      session.environment["XDG_DATA_HOME"] = session.path(home + "/data")
      try session.startDesktop()
      try session.startDaemon()
      try session.duskctl("set", "dark", "--app", "app")
      let app = try session.startApp("app")

      let enable = try session.run(["duskctl", "enable"])
      #expect(enable.status == .exited(0), "\(enable.errors)")
      try session.waitFor(app, toPrint: ["read 0", "1"])
      let portal = try session.processID(of: Endpoint.portal.name)
      #expect(try session.duskctl("enable") == "")
      #expect(try session.processID(of: Endpoint.portal.name) == portal)
      #expect(try session.duskctl("portal", "status").contains("In use: yes"))

      try session.duskctl("disable")
      try session.waitFor(app, toPrint: ["read 0", "1", "0"])
      #expect(try session.connect().frontState() == .absent)
      #expect(
        try session.output(["find", session.root, "-path", "*/data/*"])
          == "")
    }
  }

  @Test func thePortalStartsAfterAnUpgradeAndWithoutDuskd() throws {
    try TestSession.run { session in
      try installPortal(session)
      try session.output(["cp", Project.binaries + "/duskctl", session.path("duskctl")])
      try session.output([session.path("duskctl"), "portal", "enable"])
      #expect(try session.output(["sh", session.path(script)]) == "libexec --flag a b")
      try installPortal(session, at: "moved")
      #expect(try session.output(["sh", session.path(script)]) == "moved --flag a b")
      let original = "share/dbus-1/services/\(Endpoint.portal.name).service"
      try session.write(original, "Exec='unclosed")
      #expect(try session.output(["sh", session.path(script)]) == "libexec --flag a b")
      try Files.remove(session.path("duskctl"))
      #expect(try session.output(["sh", session.path(script)]) == "libexec --flag a b")
      try installPortal(session, at: "moved")
      try Files.remove(session.path("libexec/xdg-desktop-portal"))
      #expect(try session.output(["sh", session.path(script)]) == "moved")
    }
  }

  @Test func ourServiceFileKeepsEveryOtherKey() throws {
    try TestSession.run { session in
      try installPortal(session)
      let original = "share/dbus-1/services/\(Endpoint.portal.name).service"
      let keys = "AssumedAppArmorLabel=unconfined\nSystemdService=a.service\n"
      try session.write(original, try #require(session.read(original)) + keys)
      try session.duskctl("portal", "enable")
      #expect(session.read(service)?.hasSuffix(keys) == true)
    }
  }

  @Test func aRefusedStepStopsNoOther() throws {
    try TestSession.run { session in
      try installPortal(session)
      try session.startDaemon()
      try Files.replaceLink(session.path(service), target: "/dev/null")
      #expect(try session.run(["duskctl", "enable"]).status == .exited(1))
      #expect(session.read("home/.local/state/duskd/enabled") != nil)
    }
  }

  @Test func theServiceFileGoesWhereTheBusLooks() throws {
    try TestSession.run { session in
      try installPortal(session)
      let shell = ["XDG_DATA_HOME": session.path("elsewhere")]
      try session.output(["duskctl", "portal", "enable"], shell)
      #expect(session.read(service) != nil)
      try session.output(["duskctl", "portal", "disable"], shell)
      #expect(session.read(service) == nil)
    }
  }

  @Test func everyEditIsKeptWithItsPermissions() throws {
    try TestSession.run { session in
      try installPortal(session)
      var edits: [String?] = []
      for number in 1...2 {
        try session.duskctl("portal", "enable")
        try session.write(
          service, try #require(session.read(service)) + "X=\(number)\n", mode: 0o600)
        edits.append(session.read(service))
        #expect(try session.duskctl("portal", "enable") == "")
        try session.duskctl("portal", "disable")
      }
      #expect([".disabled", ".disabled-2"].map { session.read(service + $0) } == edits)
      #expect(Files.permissions(of: session.path(service + ".disabled")) == 0o600)
      #expect(session.read(service) == nil && session.read(script) == nil)
    }
  }

  @Test func manyAtOnceTakeTurns() throws {
    try TestSession.run { session in
      try installPortal(session)
      let before = try snapshot(session)
      let commands = try (0..<50).map {
        try session.spawn(["duskctl", "portal", $0 % 2 == 0 ? "enable" : "disable"])
      }
      try session.wait(for: "all", within: .seconds(120)) {
        commands.allSatisfy { $0.status != nil }
      }
      #expect(commands.filter { $0.status != .exited(0) }.map(\.errors) == [])
      try session.duskctl("portal", "disable")
      #expect(try snapshot(session) == before)
    }
  }

  @Test func aManagedFileIsLeftAloneAndTheLinesArePrinted() throws {
    try TestSession.run { session in
      try installPortal(session)
      try session.write("store", "# mine\n")
      try Files.replaceLink(session.path(service), target: session.path("store"))
      let enable = try session.run(["duskctl", "portal", "enable"])
      #expect(enable.status == .exited(1) && session.read(service) == "# mine\n")
      try session.write("store", enable.lines.dropFirst().joined(separator: "\n"))
      #expect(try session.duskctl("portal", "enable") == "")
      let disable = try session.run(["duskctl", "portal", "disable"])
      #expect(disable.status == .exited(1) && session.read(script) != nil)
    }
  }

  @Test(.enabled(if: Project.runsRootTests, "needs root"), arguments: TestSession.Bus.allCases)
  func underSystemd(bus: TestSession.Bus) throws {
    try TestSession.run(on: nil) { session throws in
      #expect(try session.runUnderSystemd("portal.sh", on: bus) == "passed")
    }
  }
}

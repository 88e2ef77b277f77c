import DBus
import DuskBus
import Harness
import Linux
import Testing

/// Parts of two releases meet after an upgrade. Tests/Desktops/test_upgrade.py has the real ones.
@Suite struct PrivateVersionTests {
  @Test func thePluginsHaveTheDaemonsNumber() throws {
    try TestSession.run(on: nil) { session in
      let found = try session.run([
        "grep", "-rhoE", "duskd[./]Private[0-9]*", Project.root + "/Sources/Plugins",
      ]).lines
      #expect(Set(found) == ["duskd.Private\(privateVersion)", "duskd/Private\(privateVersion)"])
    }
  }

  /// It has the public interface, and none of this release's private names.
  func startOtherDaemon(in session: TestSession) throws {
    let daemon = try session.connect()
    let properties = ["EffectiveScheme": "dark", "Override": "dark", "Source": "override"]
      .map { Interface.Property($0, constant: .string($1)) }
    let list = Interface.Method("ListAppOverrides", out: ["overrides": "a{ss}"]) { call, _ in
      call.reply(.dictionary(of: "s", []))
    }
    daemon.export(
      Interface(Endpoint.appearance.interface, methods: [list], properties: properties),
      at: Endpoint.appearance.path)
    try daemon.take(Endpoint.appearance.name)
  }

  @Test func aFrontGivesThePortalsOwnValues() throws {
    try TestSession.runDesktop { session in
      try session.setDesktop("prefer-light")
      try startOtherDaemon(in: session)
      try session.startPortalBehindFront()
      let app = try PortalListener(session)
      #expect(try app.read() == .uint32(2))
      #expect(try session.connect().frontState() == .standingDown)
    }
  }

  @Test(arguments: ["enable", "disable", "apps", "doctor"]) func duskctlNamesTheRemedy(
    command: String
  ) throws {
    try TestSession.runDesktop { session in
      try startOtherDaemon(in: session)
      let child = try session.run(["duskctl", command])
      let said = (child.output + child.errors).lowercased()
      #expect(child.status == .exited(1))
      #expect(said.contains("another release") && said.contains("log in again"), "\(said)")
    }
  }
}

import DBus
import DuskBus
import DuskCore
import Harness
import Linux
import Testing

@Suite struct CallerTests {
  func outcomes(_ session: TestSession, in sandbox: [String], _ commands: [String]) throws
    -> [String]
  {
    try commands.map { command in
      let child = try session.run(sandbox + ["duskctl"] + command.words)
      return child.status == .exited(0) ? "ok" : child.errors
    }
  }

  @Test(arguments: TestSession.Bus.allCases) func aFlatpakReadsAndChangesItsOwnOnly(
    bus: TestSession.Bus
  )
    throws
  {
    try TestSession.run(on: bus) { session in
      try session.startDaemon()
      let sandbox = try session.flatpak("a.Own")
      let allowed = ["get", "get --app other", "set light --app a.Own", "toggle --app a.Own"]
      #expect(try outcomes(session, in: sandbox, allowed) == allowed.map { _ in "ok" })
      let denied = ["set dark", "toggle", "list", "set dark --app other", "toggle --app a.Own.Sub"]
      #expect(
        try outcomes(session, in: sandbox, denied).allSatisfy {
          $0.contains("own override only: 'a.Own'")
        })
      let raw = [
        "dbus-send", "--print-reply", "--dest=\(Endpoint.appearance.name)",
        "\(Endpoint.appearance.path)", "\(Endpoint.appearance.interface).Toggle",
      ]
      #expect(try session.run(sandbox + raw).errors.contains("Error.AccessDenied"))
      #expect(try session.storedApps() == ["a.Own": "dark"])
      #expect(try session.property("Override") == .string("follow"))
    }
  }

  @Test(arguments: ["", "[Runtime]\nname=a.Own\n"]) func anUnidentifiedCallerIsDeniedAndLogged(
    info: String
  ) throws {
    try TestSession.run { session in
      let daemon = try session.startDaemon()
      let results = try outcomes(
        session, in: session.sandbox(info: info), ["get", "toggle --app a.Own"])
      #expect(results[0] == "ok" && results[1].contains("cannot be identified"))
      #expect(daemon.errors.contains("names no application"))
    }
  }

  @Test(arguments: TestSession.Bus.allCases) func aNewCallersCallsKeepTheirOrder(
    bus: TestSession.Bus
  )
    throws
  {
    try TestSession.run(on: bus) { session in
      try session.startDaemon()
      let caller = try session.connect()
      var seen: [Value?] = []
      for mode in ["dark", "light", "dark"] {
        caller.call(.appearance, "SetAppOverride", [.string("a"), .string(mode)]) { _ in }
        caller.call(.appearance, "GetAppScheme", [.string("a")]) {
          seen.append(try? $0.get().first)
        }
      }
      try session.wait(for: "the reads") { seen.count == 3 }
      #expect(seen == [.string("dark"), .string("light"), .string("dark")])
    }
  }

  @Test func snapsAreToldByTheirCgroup() {
    #expect(
      Cgroups("0::/user.slice/app.slice/snap.code.code-1.scope\n").snapName == "code"
    )
    #expect(Cgroups("7:freezer:/snap.old\n1:cpu:/\n").snapName == "old")
    #expect(Cgroups("0::/app.slice/app-snap.shot.scope\n").snapName == nil)
  }
}

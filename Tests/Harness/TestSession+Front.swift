import DBus
import DuskBus
import Linux

extension TestSession {
  package static let realPortal = "/usr/libexec/xdg-desktop-portal"

  /// Returns the portal's process, once it has its name.
  @discardableResult
  package func startPortalBehindFront(_ variables: [String: String] = [:]) throws -> Child {
    try wait(for: "no portal") { try !isOwned(Endpoint.portal.name) }
    let portal = try spawn(["duskctl", "portal", "exec", "--", Self.realPortal], variables)
    try wait(for: "the portal") { try isOwned(Endpoint.portal.name) }
    return portal
  }

  /// So that it comes back, behind a front, whenever it is called.
  package func activatePortalBehindFront() throws {
    try makeActivatable(
      Endpoint.portal.name, "\(Project.binaries)/duskctl portal exec -- \(Self.realPortal)")
  }

  /// The real portal on a light desktop, with its front attached to a daemon.
  package static func runBehindFront(
    _ body: (TestSession, _ daemon: Child, _ portal: Child) throws -> Void
  ) throws {
    try runDesktop { session in
      let daemon = try session.startDaemon(["DISPLAY": ""])
      let portal = try session.startPortalBehindFront()
      try session.waitForFront()
      try body(session, daemon, portal)
    }
  }

  package func waitForFront() throws {
    let probe = try connect()
    try wait(for: "the front to be in use") { probe.frontState() == .inUse }
  }

  package func frontID() throws -> Int32 {
    let found = try output(["pgrep", "--newest", "-f", "/duskd __fron[t] \(root)/"])
    guard let pid = Int32(found) else { throw Failure("there is no front") }
    return pid
  }

  /// Starts Scripts/portal-app.py as a program of that name, and waits for its first line.
  package func startApp(
    _ name: String, reading method: String? = "Read", under prefix: [String] = []
  )
    throws -> Child
  {
    // A script that is called `app` goes by the name of its folder.
    let script = "apps/\(name)/\(name)"
    try writeApp(script)
    return try start(prefix + ["python3", path(script)] + (method.map { [$0] } ?? []))
  }

  package func writeApp(_ relative: String) throws {
    try write(relative, Files.text(Project.root + "/Tests/Scripts/portal-app.py") ?? "")
  }

  /// Returns once it has printed a line.
  package func start(_ command: [String], _ variables: [String: String] = [:]) throws -> Child {
    let app = try spawn(command, variables)
    try wait(for: "\(command) to start") { app.output.hasSuffix("\n") }
    return app
  }
}

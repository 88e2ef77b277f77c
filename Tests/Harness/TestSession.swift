import DBus
import DuskCore
import Glibc
import Linux

/// A throwaway login: its own home, runtime folder, bus and processes.
package final class TestSession {
  package enum Bus: CaseIterable, Sendable { case daemon, broker }

  package let root: String
  package let loop = EventLoop()
  package var environment: Environment
  package private(set) var bus: Child?
  private var children: [Child] = []
  private var connections: [Connection] = []
  private var keptObjects: [AnyObject] = []
  private var sharedClient: Connection?

  /// If `body` throws, the error carries what the session's processes logged.
  package static func run(on bus: Bus? = .daemon, _ body: (TestSession) throws -> Void) throws {
    let session = try TestSession()
    defer { session.end() }
    do {
      if let bus { try session.start(bus) }
      try body(session)
    } catch {
      let logs = session.children.filter { !$0.errors.isEmpty }.suffix(8)
      throw Failure(
        (["\(error)"] + logs.map { "[\($0.name)] \($0.errors.suffix(1500))" })
          .joined(separator: "\n"))
    }
  }

  package init() throws {
    var template = Array("/tmp/dusk-test.XXXXXX".utf8CString)
    guard let made = mkdtemp(&template).map({ String(cString: $0) }) else {
      throw SystemError(errno, "create a folder for the test")
    }
    root = made
    let inherited = Environment.current
    environment = Environment([
      "PATH": "\(Project.binaries):/usr/bin:/bin:/usr/sbin:/sbin:\(inherited["PATH"] ?? "")",
      "HOME": root + "/home", "XDG_RUNTIME_DIR": root + "/run", "XDG_CONFIG_DIRS": root + "/etc",
      "XDG_DATA_DIRS": root + "/share", "DBUS_SYSTEM_BUS_ADDRESS": "unix:path=\(root)/system-bus",
      "LANG": "C.UTF-8", "TZ": "UTC", "SWIFT_BACKTRACE": "enable=no",
    ])
    environment["ASAN_OPTIONS"] = inherited["ASAN_OPTIONS"]
    for folder in ["home", "run", "services"] { try Files.createFolder(path(folder)) }
  }

  /// Keeps a fake or a subscription until the session ends.
  package func keep(_ objects: AnyObject...) { keptObjects += objects }

  package func end() {
    keptObjects = []
    for connection in connections { connection.close() }
    for child in children.reversed() { child.stop() }
    _ = try? run(["rm", "-rf", root])
  }

  package func start(_ kind: Bus) throws {
    let command: [String]
    switch kind {
    case .daemon:
      // Nothing can be activated but what a test puts in the services folder, or the user's.
      let userServices = (Folders(environment).data + "/dbus-1/services")
      try write(
        "bus.conf",
        """
        <busconfig><type>session</type><listen>unix:path=\(root)/run/bus</listen>
        <auth>EXTERNAL</auth><servicedir>\(userServices)</servicedir>
        <servicedir>\(root)/services</servicedir>
        <policy context="default"><allow send_destination="*" eavesdrop="true"/>
        <allow eavesdrop="true"/><allow own="*"/></policy>
        <limit name="max_message_size">1000000000</limit>
        <limit name="max_incoming_bytes">1000000000</limit>
        <limit name="max_outgoing_bytes">1000000000</limit>
        <limit name="max_message_unix_fds">253</limit>
        <limit name="max_incoming_unix_fds">4096</limit>
        <limit name="max_outgoing_unix_fds">4096</limit>
        <limit name="max_replies_per_connection">100000</limit>
        <limit name="max_connections_per_user">100000</limit></busconfig>
        """)
      command = ["dbus-daemon", "--nofork", "--print-address", "--config-file", path("bus.conf")]
    case .broker:
      command = [
        Project.root + "/Tests/Rigs/with-dbus-broker", "sh", "-c",
        "echo $DBUS_SESSION_BUS_ADDRESS; exec sleep infinity",
      ]
    }
    let child = try spawn(command)
    try wait(for: "the bus") { child.output.hasSuffix("\n") }
    bus = child
    environment["DBUS_SESSION_BUS_ADDRESS"] = child.output.parts(",")[0].trimmed
  }

  /// Lets the bus start `command` when `name` is called.
  package func makeActivatable(_ name: BusName, _ command: String) throws {
    // It may be a link to the system's file, which a write would follow.
    try Files.remove(path("services/\(name).service"))
    try write("services/\(name).service", "[D-BUS Service]\nName=\(name)\nExec=\(command)\n")
    try client().wait(.bus, "ReloadConfig")
  }

  package func connect(to address: String? = nil) throws -> Connection {
    let connection = try Connection(
      address: address ?? environment["DBUS_SESSION_BUS_ADDRESS"] ?? "", loop: loop)
    connections.append(connection)
    try connection.wait(.bus, "GetId")
    return connection
  }

  package func client() throws -> Connection {
    let client = try sharedClient ?? connect()
    sharedClient = client
    return client
  }

  package func isOwned(_ name: BusName) throws -> Bool {
    try client().wait(.bus, "NameHasOwner", [.string(name.description)]) == [.bool(true)]
  }

  /// An empty value in `variables` unsets the variable.
  @discardableResult
  package func spawn(_ command: [String], _ variables: [String: String] = [:]) throws -> Child {
    var environment = environment
    for (name, value) in variables { environment[name] = value.isEmpty ? nil : value }
    let child = try Child(command, environment: environment, on: loop)
    children.append(child)
    return child
  }

  /// Runs a command to its end, while fakes and listeners go on working.
  @discardableResult
  package func run(
    _ command: [String], _ variables: [String: String] = [:], within limit: Duration = .seconds(60)
  ) throws -> Child {
    let child = try spawn(command, variables)
    try wait(for: "\(command) to end", within: limit) { child.status != nil }
    return child
  }

  /// The trimmed output of a command that must succeed.
  @discardableResult
  package func output(
    _ command: [String], _ variables: [String: String] = [:], within limit: Duration = .seconds(60)
  ) throws -> String {
    let child = try run(command, variables, within: limit)
    guard child.status == .exited(0) else {
      throw Failure("\(command) \(child.status?.description ?? ""): \(child.output)")
    }
    return child.output.trimmed
  }

  package func wait(
    for what: @autoclosure () -> String, within limit: Duration = .seconds(30),
    until condition: () throws -> Bool
  ) throws {
    let deadline = EventLoop.now + limit
    while try !condition() {
      guard EventLoop.now < deadline else { throw Failure("timed out waiting for \(what())") }
      let tick = loop.after(.milliseconds(5)) {}
      withExtendedLifetime(tick) { loop.runOnce() }
    }
  }

  package func path(_ relative: String) -> String { "\(root)/\(relative)" }
  package func read(_ relative: String) -> String? { Files.text(path(relative)) }

  package func write(_ relative: String, _ text: String, mode: mode_t = 0o644) throws {
    try Files.replace(path(relative), with: Array(text.utf8), mode: mode, durably: false)
    chmod(path(relative).rawCString, mode)
  }

  /// A shell writes the file: one that this process had open could still be "busy" in a child that
  /// another test is starting.
  package func script(_ relative: String, _ body: String) throws {
    try Files.createFolder(path(relative).parentPath)
    try output([
      "sh", "-c", #"printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod 755 "$1""#, "sh", path(relative),
      body,
    ])
  }
}

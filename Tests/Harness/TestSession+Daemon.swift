import DBus
import DuskBus
import DuskCore
import Linux

extension TestSession {
  package static let overridesFile = "home/.local/state/duskd/overrides"

  /// Returns once the name is owned, which may be before the first value is known.
  @discardableResult
  package func startDaemon(_ variables: [String: String] = [:], under prefix: [String] = []) throws
    -> Child
  {
    try wait(for: "the name to be free") { try !isOwned(Endpoint.appearance.name) }
    let daemon = try spawn(prefix + ["duskd"], variables)
    try wait(for: "duskd to own its name") { try isOwned(Endpoint.appearance.name) }
    return daemon
  }

  /// Starts the daemon on a disk whose faults are switched by files in `faults/`.
  @discardableResult
  package func startDaemonOnFaultyDisk() throws -> Child {
    try Files.createFolder(path("faults"))
    try Files.createFolder(path(Self.overridesFile).parentPath)
    return try startDaemon(["LD_PRELOAD": library("faulty-disk"), "FAULTS": path("faults")])
  }

  /// Builds a library from Tests/Rigs, for LD_PRELOAD, and returns its path.
  package func library(_ name: String) throws -> String {
    let library = path(name + ".so")
    try output(["cc", "-shared", "-fPIC", "-o", library, "\(Project.root)/Tests/Rigs/\(name).c"])
    return library
  }

  @discardableResult
  package func call(_ member: MemberName, _ arguments: String...) throws -> Value? {
    try client().wait(.appearance, member, arguments.map(Value.string)).first
  }

  package func property(_ name: String) throws -> Value? {
    try client().wait(Endpoint.appearance.properties, "Get", [Self.interface, .string(name)])
      .first?.unwrapped
  }

  package func setOverride(_ mode: String) throws {
    try client().wait(
      Endpoint.appearance.properties, "Set",
      [Self.interface, .string("Override"), .variant(.string(mode))])
  }

  package func waitForProperty(_ name: String, toBe value: String) throws {
    try wait(for: "\(name) to be \(value)") { try property(name) == .string(value) }
  }

  package func storedApps() throws -> [String: String] {
    let pairs = try call("ListAppOverrides")?.pairs ?? []
    return Dictionary(uniqueKeysWithValues: pairs.map { ($0.key, $0.value.string ?? "") })
  }

  /// `busctl --user VERB` on our interface.
  @discardableResult
  package func busctl(_ verb: String, _ arguments: String...) throws -> String {
    let target = Endpoint.appearance
    return try output(
      ["busctl", "--user", verb, "\(target.name)", "\(target.path)", "\(target.interface)"]
        + arguments)
  }

  package static var interface: Value { .string(Endpoint.appearance.interface.description) }
}

extension Connection {
  /// Returns once `peer` has handled all that this connection sent before, and this connection
  /// all that the peer sent.
  package func ping(_ peer: BusName = Endpoint.appearance.name) throws {
    try wait(Endpoint(name: peer, path: "/", interface: "org.freedesktop.DBus.Peer"), "Ping")
  }

  package func take(_ name: BusName) throws {
    let reply = try wait(.bus, "RequestName", [.string(name.description), .uint32(4)])
    guard reply == [.uint32(1)] else { throw Failure("\(name) is taken") }
  }
}

/// The error that a call fails with, if it does.
package func busError(_ body: () throws -> Any?) -> BusError? {
  do {
    _ = try body()
    return nil
  } catch {
    return error as? BusError
  }
}

/// Records the daemon's signals.
package final class Listener {
  package private(set) var changes: [(scope: String, state: Value)] = []
  package private(set) var propertyChanges: [Value] = []
  package let connection: Connection
  private var subscriptions: [Subscription] = []

  package init(_ session: TestSession, app: String? = nil) throws {
    connection = try session.connect()
    subscriptions = [
      connection.subscribe(.appearance, "Changed", filter: app.map { ("arg0path", "/" + $0) }) {
        [unowned self] in changes.append(($1[0].string ?? "", $1[1]))
      },
      connection.subscribe(Endpoint.appearance.properties, "PropertiesChanged") { [unowned self] in
        propertyChanges.append($1[1])
      },
    ]
    try connection.wait(.bus, "GetId")
  }

  /// All that the daemon has announced since the last call, each as "scope scheme source".
  package func take() throws -> [String] {
    // Unlike a ping, a read waits for start-up.
    try connection.wait(.appearance, "GetAppScheme", [.string("any")])
    defer { (changes, propertyChanges) = ([], []) }
    return changes.map {
      "\($0) \($1["EffectiveScheme"]?.string ?? "") \($1["Source"]?.string ?? "")"
    }
  }
}

extension TestSession {
  /// Waits until every thread of a process sits in `poll` with no timeout.
  package func waitUntilAsleepForGood(_ pid: Int32) throws {
    try wait(for: "process \(pid) to sleep with no timeout", within: .seconds(10)) {
      let threads = Usage(of: pid).threads
      guard !threads.isEmpty else { throw Failure("process \(pid) has ended") }
      return threads.allSatisfy { thread in
        // The number, then the arguments. Where there is only ppoll, its timeout is null.
        let call = (Files.text("/proc/\(pid)/task/\(thread)/syscall") ?? "").words
        return call.count > 3 && (call[3].hasSuffix("ffffffff") || call[3] == "0x0")
          && Files.text("/proc/\(pid)/task/\(thread)/wchan")?.contains("poll") == true
      }
    }
  }
}

extension TestSession {
  @discardableResult
  package func duskctl(_ arguments: String...) throws -> String {
    try output(["duskctl"] + arguments)
  }

  package func installApp(_ id: String, exec: String = "true", more: String = "") throws {
    try write(
      "share/applications/\(id).desktop",
      "[Desktop Entry]\nType=Application\nName=App \(id)\nExec=\(exec)\n\(more)")
  }

  package func waitFor(_ child: Child, toPrint lines: [String]) throws {
    try wait(for: "\(lines), not \(child.lines), from \(child.name)") { child.lines == lines }
  }
}

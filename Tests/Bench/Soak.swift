import DBus
import DuskBus
import Glibc
import Harness
import Linux

/// A million calls from 10,000 connections that come and go, each of which also writes and errs.
func soak(on bus: TestSession.Bus) throws {
  try TestSession.run(on: bus) { session in
    let daemon = try session.startDaemon()
    let usage = Usage(of: daemon.id)
    // The heap keeps the size of the largest burst until a list of apps has it given back.
    func measure() throws -> (memory: Int, descriptors: Int) {
      _ = try session.call("ListRunningApps")
      try session.waitUntilAsleepForGood(daemon.id)
      return (usage.memory("Anonymous"), usage.descriptors)
    }
    var warm = try measure()
    for round in 1...10_000 {
      let connection = try Connection.sessionBus(in: session.environment, loop: session.loop)
      let app = Value.string("org.example.App\(round % 50)")
      let calls: [(Endpoint, MemberName, [Value])] = [
        (.appearance, "GetAppScheme", [app]), (.appearance, "GetAppState", [app]),
        (.appearance, "GetAppScheme", [.string("not an id")]),
        (Endpoint.appearance.properties, "Get", [TestSession.interface, .string("Source")]),
      ]
      var (replies, errors) = (0, 0)
      for (target, member, arguments) in [(.appearance, "ToggleApp", [app])]
        + (1...99).map({ calls[$0 % 4] })
      {
        connection.call(target, member, arguments) {
          replies += 1
          if case .failure = $0 { errors += 1 }
        }
      }
      session.loop.run { replies == 100 }
      guard errors == 25 else { throw Failure("\(errors) errors in round \(round), not 25") }
      if round == 2000 { warm = try measure() }
    }
    let end = try measure()
    print("Soak on dbus-\(bus): \(warm) after 200,000 calls, \(end) after 1,000,000 (KiB)")
    guard end.memory - warm.memory <= 128, end.descriptors == warm.descriptors else {
      throw Failure("the daemon grew")
    }
  }
}

/// 10,000 connections come, read through the front, and go, while a pinned app flips.
func soakFront() throws {
  try TestSession.runBehindFront { session, daemon, _ in
    let processes = [("daemon", Usage(of: daemon.id)), ("front", Usage(of: try session.frontID()))]
    func measure() throws -> [(memory: Int, descriptors: Int)] {
      try session.waitUntilAsleepForGood(daemon.id)
      return processes.map { ($1.memory("Anonymous"), $1.descriptors) }
    }
    let app = try session.client().ask(.appID(of: UInt32(getpid())))[0]
    var warm: [(memory: Int, descriptors: Int)] = []
    for round in 1...10_000 {
      let isDark = round / 10 % 2 == 0
      if round % 10 == 0 || round == 1 {
        try session.client().wait(
          .appearance, "SetAppOverride", [app, .string(isDark ? "dark" : "light")])
      }
      let connection = try Connection.sessionBus(in: session.environment, loop: session.loop)
      if round % 3 == 0 {
        // It leaves while the front holds this. A call that reaches portal 1.16 could crash that.
        try connection.wait(.bus, "GetId")
        connection.call(.portal, "Read", Setting.colorScheme.arguments) { _ in }
        continue
      }
      try connection.wait(.portal, "ReadAll", [.strings([Setting.colorScheme.namespace])])
      let value = try connection.wait(.portal, "Read", Setting.colorScheme.arguments)[0].unwrapped
      guard value == .uint32(isDark ? 1 : 2) else { throw Failure("round \(round) read \(value)") }
      if round == 2000 { warm = try measure() }
    }
    for ((name, _), (warm, end)) in zip(processes, zip(warm, try measure())) {
      print(
        "Soak through the front, \(name): \(warm) after 2,000 connections, \(end) after 10,000 (KiB)"
      )
      guard end.memory - warm.memory <= 128, end.descriptors == warm.descriptors else {
        throw Failure("the \(name) grew")
      }
    }
  }
}

/// An app is flipped a thousand times, and now and then asked for its report.
func soakAdapter(_ toolkit: String) throws {
  try TestSession.runBehindFront { session, _, _ in
    session.environment["XDG_CURRENT_DESKTOP"] = "sway"
    let variables = TestSession.adapters.merging(["PROBE_STYLE": "#page { padding: 1px; }"]) { $1 }
    let app = try session.start(TestSession.probe(toolkit), variables)
    let id = try session.client().ask(.appID(of: UInt32(app.id)))[0]
    let usage = Usage(of: app.id)
    var warm = (memory: 0, descriptors: 0)
    for flip in 1...1200 {
      let scheme = flip % 2 == 1 ? "dark" : "light"
      try session.client().wait(.appearance, "SetAppOverride", [id, .string(scheme)])
      try session.wait(for: scheme) { app.output.hasSuffix(scheme + "\n") }
      if flip % 25 == 0 { _ = try session.call("ListRunningApps") }
      if flip == 200 { warm = (usage.memory("Anonymous"), usage.descriptors) }
    }
    let end = (memory: usage.memory("Anonymous"), descriptors: usage.descriptors)
    print("Soak of the adapter in \(toolkit): \(warm) after 200 flips, \(end) after 1,200 (KiB)")
    guard end.memory - warm.memory <= 128, end.descriptors == warm.descriptors else {
      throw Failure("the app grew")
    }
  }
}

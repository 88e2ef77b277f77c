import DBus
import DuskBus
import Glibc
import Harness
import Linux

/// A desktop with 500 apps installed and one pinned, so that every caller has to be identified.
private func withFront(_ body: (TestSession, _ daemon: Child) throws -> Void) throws {
  try TestSession.runDesktop { session in
    try session.installManyApps(500)
    try session.useInstalledCopies()
    let daemon = try session.startDaemon(["DISPLAY": ""])
    try session.duskctl("set", "dark", "--app", "org.example.Application1")
    try session.startPortalBehindFront()
    try session.waitForFront()
    try body(session, daemon)
  }
}

private func calls(to session: TestSession) throws -> [Probe] {
  let client = try session.connect()
  let version: [Value] = [.string("org.freedesktop.portal.FileChooser"), .string("version")]
  let firstRead: Probe = {
    var connection: Connection?
    // Portal 1.16 can crash if a caller leaves right after its reply.
    defer { _ = try? connection?.wait(Endpoint.portal.properties, "Get", version) }
    return try microseconds {
      connection = try Connection.sessionBus(in: session.environment, loop: session.loop)
      try connection?.wait(.bus, "GetId")
      try connection?.wait(.portal, "Read", Setting.colorScheme.arguments)
    }
  }
  return [
    client.probe(.portal, "Read", Setting.colorScheme.arguments),
    client.probe(Endpoint.portal.properties, "Get", version), firstRead,
  ]
}

func measureFront() throws {
  try withFront { session, daemon in
    try TestSession.runDesktop { plain in
      let rows = [
        ("Read of the scheme", 0.25), ("Another call", 1.15), ("Connecting and first read", 1.5),
      ]
      for ((name, target), pair) in zip(rows, zip(try calls(to: session), try calls(to: plain))) {
        let times = try medians(rounds: 2000, [pair.0, pair.1])
        report("\(name), front / no front", times[0], against: times[1], target: target)
      }
    }
    try session.startBaseline()
    let client = try session.client()
    let app = try client.ask(.appID(of: UInt32(getpid())))[0]
    let listener = try session.connect()
    let (ear, flip) = (
      try Ear([listener], .portal, "SettingChanged", key: .colorScheme), session.flip()
    )
    let write: Probe = {
      try ear.delay { try client.wait(.appearance, "SetAppOverride", [app, flip()[1]]) }
    }
    let writes = try medians(rounds: 1000, [write, client.propertyProbe(.baseline)])
    report(
      "`SetAppOverride` to an unmodified app / C read", writes[0], against: writes[1], target: 4)

    let usages = [
      try idle(daemon.id, in: session, name: "Daemon with front,"),
      try idle(session.frontID(), in: session, name: "Front"),
    ]
    for (name, field, limit) in [
      ("private dirty / 2.5 MiB", "Private_Dirty", 2560.0), ("PSS / 7.5 MiB", "Pss", 7680),
    ] {
      let total = usages.map { $0.memory(field) }.reduce(0, +)
      report("Daemon and front, \(name)", Double(total), against: limit, target: 1, unit: "KiB")
    }
  }
}

/// Each with another id, against as many calls of the same size that the front does not look at.
func measureRegistrations() throws {
  try withFront { session, _ in
    func flood(_ interface: InterfaceName) -> Probe {
      {
        let client = try session.connect()
        defer { client.close() }
        let target = Endpoint(
          name: Endpoint.portal.name, path: Endpoint.portal.path, interface: interface)
        var answered = 0
        return try microseconds {
          // In batches, to stay below the bus's limit on calls that await a reply.
          for batch in 0..<200 {
            for number in 0..<100 {
              let id = Value.string("org.example.App\(100 * batch + number)")
              client.call(target, "Register", [id, .variants([])]) { _ in answered += 1 }
            }
            session.loop.run { answered == 100 * (batch + 1) }
          }
          // This waits for whatever the front or the daemon still has to do.
          try client.wait(.portal, "Read", Setting.colorScheme.arguments)
          try client.ask(.appID(of: UInt32(getpid())))
        }
      }
    }
    let times = try medians(
      rounds: 3,
      [
        flood("org.freedesktop.host.portal.Registry"),
        flood("org.freedesktop.host.portal.Unknown1"),
      ])
    report("20,000 registrations / other calls", times[0], against: times[1], target: 2)
  }
}

func measureFrontsConnections() throws {
  func change(_ session: TestSession, connections count: Int) throws -> Probe {
    let client = try session.client()
    try client.ask(.set(.light, for: nil))
    let listeners = try (0..<count).map { _ in try session.connect() }
    let ear = try Ear(listeners, .portal, "SettingChanged", key: .colorScheme)
    return { try ear.delay(times: count) { try client.ask(.toggle(nil)) } }
  }
  try withFront { many, _ in
    try withFront { few, _ in
      let times = try medians(
        rounds: 100, [change(many, connections: 200), change(few, connections: 50)])
      report("Session change, 200 connections / 50", times[0], against: times[1], target: 4)
    }
  }
}

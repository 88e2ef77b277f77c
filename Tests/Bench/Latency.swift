import DBus
import DuskBus
import Glibc
import Harness
import Linux

func measureCallsAndSignals() throws {
  try TestSession.runDesktop { session in
    try session.startBaseline()
    try session.startDaemon()
    try session.setDesktop("prefer-dark")
    try session.waitForProperty("SystemScheme", toBe: "dark")
    let client = try session.client()
    let portalRead = client.probe(.portal, "Read", Setting.colorScheme.arguments)
    let reads = try medians(
      rounds: 5000,
      [
        client.propertyProbe(.baseline), client.propertyProbe(.appearance),
        client.probe(.appearance, "GetAppScheme", [.string("org.example.App")]), portalRead,
      ])
    report("Property read / C daemon", reads[1], against: reads[0], target: 1.08)
    report("`GetAppScheme` / C daemon", reads[2], against: reads[0], target: 1.1)
    report(
      "The slower of those / portal `Read`", max(reads[1], reads[2]), against: reads[3],
      target: 0.25)

    let listener = try session.connect()
    let (ours, flip) = (try Ear([listener], .appearance, "Changed"), session.flip())
    let write: Probe = { try ours.delay { try client.wait(.appearance, "SetAppOverride", flip()) } }
    let writes = try medians(rounds: 2000, [write, client.propertyProbe(.baseline)])
    report("`SetAppOverride` to signal / C read", writes[0], against: writes[1], target: 2.5)

    // One process flips the setting throughout, so that no start or exit competes for the cores.
    let flipper = try session.spawn(["python3", Project.root + "/Tests/Scripts/flip-on-signal.py"])
    try session.wait(for: "the flipper") { !flipper.output.isEmpty }
    let portals = try Ear([listener], .portal, "SettingChanged", key: .colorScheme)
    let change: Probe = {
      _ = try ours.delay { flipper.send(SIGUSR1) }
      defer { session.loop.run(atMost: .milliseconds(5)) { false } }
      return (ours.time - portals.time) / .microseconds(1)
    }
    let changes = try medians(rounds: 500, [change, portalRead, client.propertyProbe(.baseline)])
    report(
      "Portal's signal to ours / (portal `Read` + 1.5 C reads)", changes[0],
      against: changes[1] + 1.5 * changes[2], target: 1)
  }
}

func measureStarts() throws {
  try TestSession.run { session in
    let client = try session.client()
    var owned: [String: Duration] = [:]
    let owners = client.onOwnerChange(filter: ("arg0namespace", "local")) {
      owned[$0] = $1 == nil ? nil : EventLoop.now
    }
    session.keep(owners)
    try client.wait(.bus, "GetId")
    func start(_ program: String, _ name: BusName) -> Probe {
      {
        let start = EventLoop.now
        let child = try session.spawn([program])
        session.loop.run { owned[name.description] != nil }
        let time = ((owned[name.description] ?? start) - start) / .microseconds(1)
        child.stop()
        session.loop.run { owned[name.description] == nil }
        return time
      }
    }
    let starts = try medians(
      rounds: 100,
      [
        start(Project.binaries + "/duskd", Endpoint.appearance.name),
        start(session.buildBaseline(), Endpoint.baseline.name),
      ])
    report("Exec to name owned / C daemon", starts[0], against: starts[1], target: 2.5)

    try session.startDaemon()
    func run(_ command: [String]) -> Probe {
      {
        try microseconds {
          let child = try session.spawn(command)
          session.loop.run { child.status != nil }
          guard child.status == .exited(0) else { throw Failure(child.errors) }
        }
      }
    }
    let object = Endpoint.appearance
    let busctl = [
      "busctl", "--user", "get-property", "\(object.name)", "\(object.path)", "\(object.interface)",
      "EffectiveScheme",
    ]
    let commands = try medians(rounds: 200, [run(["duskctl", "get"]), run(busctl)])
    report("`duskctl get` / `busctl`", commands[0], against: commands[1], target: 1)
  }
}

import DBus
import DuskBus
import Glibc
import Harness
import Linux

/// Reports the wakeups of a process that is left alone.
func idle(_ pid: Int32, in session: TestSession, name: String) throws -> Usage {
  try session.waitUntilAsleepForGood(pid)
  // A binary that was just written counts as dirty.
  sync()
  let usage = Usage(of: pid)
  let before = usage.wakeups
  session.loop.run(atMost: .seconds(5)) { false }
  let wakeups = usage.wakeups - before
  print("| \(name) wakeups in 5 s idle | \(wakeups) | | | 0 | \(wakeups == 0 ? "met" : "MISSED") |")
  return usage
}

func measureIdle() throws {
  try TestSession.runDesktop { session in
    try session.write("home/.config/duskd/duskd.conf", "[schedule]\nmode = sun\n")
    try session.script("home/.config/duskd/hooks.d/hook", #"echo >>"$HOME/ran""#)
    try session.useInstalledCopies()
    let daemon = try session.startDaemon(["TZ": "Europe/Berlin"])
    try session.setDesktop("prefer-dark")
    try session.waitForProperty("SystemScheme", toBe: "dark")
    for runs in 1...10 {
      try session.wait(for: "the hook") { session.read("home/ran")?.count == runs }
      try session.duskctl("toggle")
      try session.duskctl("toggle", "--app", "org.example.App")
      try session.duskctl("status")
    }
    let usage = try idle(daemon.id, in: session, name: "Daemon")
    report(
      "Daemon private dirty / 1 MiB", Double(usage.memory("Private_Dirty")), against: 1024,
      target: 1, unit: "KiB")
    report("Daemon PSS / 6 MiB", Double(usage.memory("Pss")), against: 6144, target: 1, unit: "KiB")
  }
}

func measureManyApps() throws {
  func probes(_ session: TestSession, apps: Int) throws -> [Probe] {
    let entries = (1..<apps).map { "app org.example.Application\($0) dark\n" }
    try session.write(TestSession.overridesFile, "format 1\n" + entries.joined())
    let portal = try FakePortal(session, 2)
    try session.startDaemon()
    try session.waitForProperty("SystemScheme", toBe: "light")
    let (client, flip) = (try session.client(), session.flip())
    let ear = try Ear([session.connect()], .appearance, "Changed")
    return [
      client.probe(.appearance, "GetAppScheme", [.string("org.example.Application7")]),
      { try ear.delay { portal.set(portal.value == .uint32(1) ? 2 : 1) } },
      { try microseconds { try client.wait(.appearance, "SetAppOverride", flip()) } },
    ]
  }
  try TestSession.run { many in
    try TestSession.run { few in
      let pairs = zip(try probes(many, apps: 4096), try probes(few, apps: 10))
      for ((name, target), pair) in zip(
        [("Read", 1.1), ("System change", 1.1), ("Durable write", 3)], pairs)
      {
        let times = try medians(rounds: 2000, [pair.0, pair.1])
        report("\(name), 4,096 apps / 10", times[0], against: times[1], target: target)
      }
    }
  }
}

func measureManyListeners() throws {
  func probes(_ session: TestSession, listeners count: Int) throws -> [Probe] {
    try session.startBaseline()
    try session.startDaemon()
    let (client, flip) = (try session.client(), session.flip())
    try client.wait(.appearance, "SetAppOverride", flip())
    let listeners = try (0..<count).map { _ in try session.connect() }
    let (ours, theirs) = (
      try Ear(listeners, .appearance, "Changed"), try Ear(listeners, .baseline, "Changed")
    )
    return [
      { try ours.delay(times: count) { try client.wait(.appearance, "SetAppOverride", flip()) } },
      { try theirs.delay(times: count) { try client.wait(.baseline, "Emit") } },
    ]
  }
  try TestSession.run { many in
    try TestSession.run { few in
      let times = try medians(
        rounds: 100, probes(many, listeners: 1000) + probes(few, listeners: 100))
      // A ratio of the totals would reward a slow fixed cost.
      let (ours, theirs) = ((times[0] - times[2]) / 900, (times[1] - times[3]) / 900)
      report(
        "Each added listener / C daemon's", 1000 * ours, against: 1000 * theirs, target: 1,
        unit: "ns")
    }
  }
}

import Glibc
import Harness
import Linux

extension TestSession {
  /// The processor time that a process spends because of something, until it is at rest again.
  fileprivate func cost(to pid: Int32, of cause: @escaping () throws -> Void) -> Probe {
    { [self] in
      let usage = Usage(of: pid)
      let before = usage.microsecondsOnProcessor
      try cause()
      var last = before
      try wait(for: "process \(pid) to rest") {
        loop.run(atMost: .milliseconds(60)) { false }
        defer { last = usage.microsecondsOnProcessor }
        return usage.microsecondsOnProcessor == last
      }
      return last - before
    }
  }
}

/// The sizes cannot take turns, since each would see the other's processes.
func measureSettingAnApp() throws {
  let apps = ["running": "running", "stopped": "org.example.Application7"].sorted(by: <)
  var times: [[Double]] = []
  for processes in [50, 500] {
    try TestSession.runBehindFront { session, daemon, _ in
      try session.installManyApps(10 * processes)
      try session.installApp("running", exec: session.path("apps/running/running"))
      for _ in 0..<processes { try session.spawn("gdbus wait --session org.example.Nobody".words) }
      _ = try session.startApp("running")
      try session.wait(for: "the processes") {
        try session.client().wait(.bus, "ListNames").first?.elements.count ?? 0 > processes
      }
      let probes = apps.map { _, id in
        session.cost(to: daemon.id) { try session.duskctl("toggle", "--app", id) }
      }
      let first = try probes[1]()
      times.append(try medians(rounds: 21, probes) + [first])
    }
  }
  for (index, (state, _)) in apps.enumerated() {
    let name = "CPU for `set --app` of a \(state) app, with 500 entries and 50 processes"
    report(name + " / 10 ms", times[0][index], against: 10_000, target: 1)
    report(
      "The same at ten times the size / that", times[1][index], against: times[0][index], target: 2)
  }
  report(
    "The first, which identifies all, at ten times the size / at one", times[1][2],
    against: times[0][2], target: 10)
}

func measurePictures() throws {
  try TestSession.runBehindFront { session, _, _ in
    session.environment["XDG_CURRENT_DESKTOP"] = "sway"
    let screen = try session.start([
      "Xvfb", "-displayfd", "1", "-screen", "0", "3840x2160x24", "-nolisten", "tcp", "-noreset",
    ])
    let variables = TestSession.adapters.merging(["DISPLAY": ":" + screen.output.trimmed]) { $1 }
    for (toolkit, labels) in TestSession.toolkits.map({ ($0, 2000) }) + [("qt6", 20_000)] {
      let app = try session.start(
        ["python3", Project.root + "/Tests/Bench/large-window.py", toolkit, "\(labels)"], variables)
      defer { app.stop() }
      let times = try medians(
        rounds: 7,
        [
          session.cost(to: app.id) {
            // Otherwise it repeats what it has last seen.
            session.loop.run(atMost: .milliseconds(500)) { false }
            try session.duskctl("apps")
          },
          session.cost(to: app.id) { app.send(SIGUSR1) },
        ])
      report(
        "Judging a 4K window of \(toolkit) with \(labels) labels / drawing it", times[0],
        against: times[1], target: 1)
    }
  }
}

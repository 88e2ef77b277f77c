import Harness
import Linux

func measureAdapters() throws {
  try TestSession.runBehindFront { session, _, _ in
    // Where no toolkit follows the portal by itself.
    session.environment["XDG_CURRENT_DESKTOP"] = "sway"
    func start(_ toolkit: String, _ variables: [String: String]) -> Probe {
      {
        let app = try session.spawn(TestSession.probe(toolkit), variables)
        try session.wait(for: "the app") { app.lines.count >= 2 }
        app.stop()
        return Double(app.lines[0].words[0]) ?? .nan
      }
    }
    func measure(_ toolkit: String, _ work: String, limit: Int) throws {
      let added = try medianDifference(
        rounds: 60, start(toolkit, TestSession.adapters), from: start(toolkit, [:]))
      report(
        "Added to the start of \(toolkit), \(work) / \(limit) ms", added,
        against: Double(limit * 1000), target: 1)
    }
    for toolkit in TestSession.toolkits { try measure(toolkit, "idle", limit: 3) }
    try session.duskctl("set", "dark")
    // It may only render to files, so it starts light and is painted at its first window.
    try measure("gtk3", "painting a program with no entry", limit: 20)
    try session.installApp("probe", exec: TestSession.probe("").joined(separator: " "))
    for toolkit in TestSession.toolkits { try measure(toolkit, "painting", limit: 20) }
  }
}

func measureWindow() throws {
  try TestSession.runDesktop { session in
    try session.installManyApps(1000)
    try session.startDaemon()
    let empty = try session.buildC("empty-window", with: "libadwaita-1")
    let events = try session.spawn(["stdbuf", "-oL", "xev", "-root", "-event", "substructure"])
    func open(_ program: String) -> Probe {
      {
        let seen = events.output.utf8.count
        var app: Child?
        defer { app?.stop() }
        return try microseconds {
          app = try session.spawn([program])
          try session.wait(for: "the window") {
            String(bytes: events.output.utf8.dropFirst(seen)).contains(text: "\nMapNotify")
          }
        }
      }
    }
    let times = try medians(rounds: 20, [open("duskd-settings"), open(empty)])
    report(
      "Opening the window with 1,000 apps / an empty one", times[0], against: times[1], target: 1.5)
  }
}

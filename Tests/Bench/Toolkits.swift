import Harness
import Posix
import Text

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
    for mode in ["follow", "dark"] {
      try session.duskctl("set", mode)
      for toolkit in ["gtk3", "qt5", "qt6"] {
        let added = try medianDifference(
          rounds: 60, start(toolkit, TestSession.adapters), from: start(toolkit, [:]))
        let work = mode == "dark" ? "painting" : "idle"
        report(
          "Added to the start of \(toolkit), \(work) / 5 ms", added, against: 5000,
          target: 1)
      }
    }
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
      "Opening the window with 1,000 apps / an empty one", times[0], against: times[1], target: 2)
  }
}

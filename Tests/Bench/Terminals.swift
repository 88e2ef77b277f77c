import Glibc
import Harness
import Linux

func measureFiftyTerminals() throws {
  try TestSession.run { session in
    try session.startDaemon()
    let terminals = try (0..<50).map { _ in try PtyOwner(named: "foot", in: session) }
    let written = try Inotify()
    for terminal in terminals {
      try written.add(terminal.paths[0], mask: Inotify.written)
      // A real one would draw at its own pace, on another core.
      terminal.child.send(SIGSTOP)
    }
    var isDark = false
    let time = try medians(
      rounds: 20,
      [
        {
          isDark.toggle()
          var seen: Set<Int32> = []
          var end = Duration.zero
          let watch = session.loop.watch(written.descriptor.number) { _ in
            seen.formUnion(written.takeEvents().map(\.watch))
            end = EventLoop.now
          }
          session.loop.run(atMost: .milliseconds(100)) { false }
          let start = EventLoop.now
          try session.call("SetAppOverride", "foot", isDark ? "dark" : "light")
          try withExtendedLifetime(watch) {
            try session.wait(for: "the writes") { seen.count == 50 }
          }
          return (end - start) / .microseconds(1)
        }
      ])
    report("`SetAppOverride` to 50 terminals written / 20 ms", time[0], against: 20_000, target: 1)
  }
}

/// Half of the time, the program prints coloured text in blocks that end anywhere, as a C program
/// does through a pipe. The reference writes whenever it likes.
func measureCollisions() throws {
  let program = #"""
    import os, random, time
    random.seed(1)
    text = b"\x1b[38;5;208mab\x1b[0m " * 500
    while True:
      for start in range(0, len(text), 499):
        os.write(1, text[start:start + 499])
        end = time.monotonic() + 0.0005
        while time.monotonic() < end: pass
      time.sleep(random.uniform(0, 0.02))
    """#
  let rounds = 400
  try TestSession.run { session in
    try session.startDaemon()
    let foot = try PtyOwner(named: "foot", running: ["python3", "-c", program], in: session)
    let pty = try Descriptor(path: foot.paths[0], flags: O_WRONLY)
    for round in 0..<rounds {
      try session.duskctl("set", round % 2 == 0 ? "dark" : "light", "--app", "foot")
      session.loop.run(atMost: .milliseconds(round % 23)) { false }
      try pty.write(Array("\u{1b}]2;".utf8))
    }
    let pieces = foot.output().parts("^")
    func collisions(with start: String) -> Double {
      let before = zip(pieces, pieces.dropFirst()).filter { $1.hasPrefix(start) }.map(\.0)
      let cut = before.count { $0.hasPrefix("[") && !$0.contains(text: "m") && $0 != "[10#P" }
      return 1000 * Double(cut) / Double(before.count)
    }
    report(
      "Writes that cut a busy program's sequence / at any moment", collisions(with: "]4;0;"),
      against: collisions(with: "]2;"), target: 0.1, unit: "in 1,000")
  }
}

import Glibc
import Harness
import Linux
import Testing

/// What reaches which pty. The census judges real terminals by their pixels.
@Suite struct TerminalTests {
  let light = "^]11;rgb:fb/fa/f7"
  let dark = "^]11;rgb:1d/1c/21"
  let reset = "^]111"

  func wait(
    for text: String, times: Int = 1, in owner: PtyOwner, pty: Int = 0, _ session: TestSession
  ) throws {
    try session.wait(for: "\(text) in \(owner.child.output.suffix(900))") {
      owner.paths.count > pty
        && Array(owner.output(of: pty).utf8).offsets(of: text).count >= times
    }
  }

  func descriptors(of daemon: Child) -> [String] {
    Files.names(in: "/proc/\(daemon.id)/fd").compactMap {
      Files.linkTarget("/proc/\(daemon.id)/fd/\($0)")
    }
    .filter { $0.contains(text: "inotify") || $0.hasPrefix("/dev/pts") }
  }

  @Test func openAndNewWindowsChangeAndGetTheirOwnColoursBack() throws {
    try TestSession.run { session in
      let daemon = try session.startDaemon()
      let foot = try PtyOwner(named: "foot", count: 2, in: session)
      #expect(try session.duskctl("apps", "--json").contains(#""id":"foot""#))
      let unused = descriptors(of: daemon)
      try session.duskctl("set", "dark")
      #expect(try session.run(["duskctl", "set", "light", "--app", "foot"]).errors == "")
      foot.child.send(SIGUSR1)
      for pty in 0..<3 { try wait(for: light, in: foot, pty: pty, session) }
      #expect(!foot.output().contains(dark))
      try session.duskctl("set", "follow", "--app", "foot")
      for pty in 0..<3 { try wait(for: reset, in: foot, pty: pty, session) }
      try session.waitUntilAsleepForGood(daemon.id)
      #expect(descriptors(of: daemon) == unused && session.read("run/duskd/terminals") == nil)
    }
  }

  @Test func theyFollowTheSessionOnlyWhenToldTo() throws {
    try TestSession.run { session in
      let daemon = try session.startDaemon()
      let xterm = try PtyOwner(named: "xterm", in: session)
      try session.configure("[terminals]\nfollow = true\ndark-palette = own\n")
      try wait(for: light, in: xterm, session)
      try session.duskctl("set", "dark")
      try wait(for: reset, in: xterm, session)
      try session.configure(
        "[terminals]\nfollow = true\ndark-palette = #010203" + String(repeating: " #abc", count: 17)
      )
      try wait(for: "^]10;rgb:01/02/03", in: xterm, session)
      try session.waitUntilAsleepForGood(daemon.id)
      try session.configure("")
      try wait(for: reset, times: 2, in: xterm, session)
    }
  }

  @Test func noOtherPtyIsWrittenTo() throws {
    try TestSession.run { session in
      try session.startDaemon()
      let log = session.path("inner.log")
      let foot = try PtyOwner(
        named: "foot", running: ["script", "-qfc", "sleep 600", log], in: session)
      let others = [
        try PtyOwner(named: "sshd", in: session),
        try PtyOwner(named: "foot", under: ["env", "HOME=" + session.path("other")], in: session),
        // Its first pty has the number of one of ours.
        try PtyOwner(
          named: "xterm", under: try session.sandbox(info: "", at: "/nothing"), in: session),
      ]
      try session.configure("[terminals]\nfollow = true\n")
      try wait(for: light, in: foot, session)
      #expect(try session.duskctl("apps", "--json").contains("in a sandbox"))
      try session.duskctl("set", "dark")
      try wait(for: dark, in: foot, session)
      #expect(others.map { $0.output() } == ["", "", ""])
      #expect(Array(foot.output().utf8).offsets(of: dark).count == 1)
      #expect(Files.text(log)?.contains(text: "rgb:") == false)
    }
  }

  @Test(arguments: [true, false]) func aStoppedOrFloodedTerminalHoldsUpNothing(isFlooded: Bool)
    throws
  {
    try TestSession.run { session in
      let daemon = try session.startDaemon()
      let go = session.path("go")
      let script = """
        import os, sys, termios, time
        \(isFlooded ? "os.kill(os.getppid(), 1); time.sleep(0.1)" : "termios.tcflow(1, termios.TCOOFF)")
        open('\(go).ready', 'w')
        \(isFlooded ? "os.write(1, b'x' * 300000)" : "")
        while not os.path.exists('\(go)'): time.sleep(0.02)
        termios.tcflow(1, termios.TCOON)
        time.sleep(600)
        """
      let stuck = try PtyOwner(named: "foot", running: ["python3", "-c", script], in: session)
      let other = try PtyOwner(named: "foot", in: session)
      try session.wait(for: "it to stop") { Files.exists(go + ".ready") }
      #expect(
        try session.run(["duskctl", "set", "light", "--app", "foot"]).errors.contains("Ctrl+S"))
      try wait(for: light, in: other, session)
      try session.waitUntilAsleepForGood(daemon.id)
      if isFlooded { stuck.child.send(SIGHUP) }
      try session.write("go", "")
      try wait(for: light, in: stuck, session)
      // One write of a program's is never cut in two.
      #expect(
        stuck.output().parts("^")[0].utf8.count
          == (isFlooded ? 300_000 : "[10#P".utf8.count))
    }
  }

  @Test func aWindowClosesThoughAChangeIsPending() throws {
    try TestSession.run { session in
      let daemon = try session.startDaemon()
      let foot = try PtyOwner(named: "foot", in: session)
      try session.output([
        "python3", "-c", "import sys, termios; termios.tcflow(open(sys.argv[1]), termios.TCOOFF)",
        foot.paths[0],
      ])
      try session.duskctl("set", "light", "--app", "foot")
      try session.wait(for: "the change to wait") {
        descriptors(of: daemon).contains(foot.paths[0])
      }
      for program in ProcessFiles(foot.child.id).children { kill(program, SIGKILL) }
      // The stand-in ends when its pty has been closed by all.
      try session.wait(for: "the terminal to end") { foot.child.status != nil }
    }
  }

  /// The program is at work between its writes, so that a busy machine cannot make it pause.
  @Test func aPictureThatComesInPiecesIsNotCut() throws {
    try TestSession.run { session in
      try session.startDaemon()
      let script = """
        import os, time
        time.sleep(1)
        os.write(1, b'\\x1bPq')
        while not os.path.exists('\(session.path("end"))'):
          os.write(1, b'~')
          end = time.monotonic() + 0.005
          while time.monotonic() < end: pass
        os.write(1, b'\\x1b\\\\')
        time.sleep(600)
        """
      let foot = try PtyOwner(named: "foot", running: ["python3", "-c", script], in: session)
      try wait(for: "~", in: foot, session)
      #expect(
        try session.run(["duskctl", "set", "light", "--app", "foot"]).errors.contains("pauses"))
      try session.write("end", "")
      try wait(for: light, in: foot, session)
      #expect(foot.output().contains(#"~^\\^[10#P"#))
    }
  }

  @Test func itsColoursAreSavedOnceAndARepeatedSetGivesOursAgain() throws {
    try TestSession.run { session in
      try session.startDaemon()
      let xterm = try PtyOwner(named: "xterm", in: session)
      for times in 1...2 {
        try session.duskctl("set", "light", "--app", "xterm")
        try wait(for: light, times: times, in: xterm, session)
      }
      try session.duskctl("set", "follow", "--app", "xterm")
      try wait(for: "^[1#Q", in: xterm, session)
      #expect(xterm.output().rawBytes.offsets(of: "^[1#P") == [0])
    }
  }

  @Test func themesThatWereRewrittenAfterItsStartAreNotItsOwn() throws {
    try TestSession.run { session in
      try session.write("home/.config/foot/foot.ini", "include=~/two\n")
      try session.write("home/two", "")
      try session.startDaemon()
      let foot = try PtyOwner(named: "foot", in: session)
      try session.wait(for: "it to have read its files") {
        ProcessFiles(foot.child.id).status?.age ?? .zero > .milliseconds(30)
      }
      try session.write("home/two", "[colors-dark]\nbackground=101010\n")
      try session.duskctl("set", "dark", "--app", "foot")
      try wait(for: dark, in: foot, session)
    }
  }

  @Test func aBackgroundPictureKeepsItsText() throws {
    try TestSession.run { session in
      try session.write("home/.config/kitty/kitty.conf", "background_image  ~/night.png\n")
      try session.startDaemon()
      let kitty = try PtyOwner(named: "kitty", in: session)
      #expect(try session.run("duskctl set light --app kitty".words).errors.contains("picture"))
      #expect(kitty.output() == "")
    }
  }

  @Test func aTerminalThatWasNeverChangedIsNotReset() throws {
    try TestSession.run { session in
      let daemon = try session.startDaemon()
      let foot = try PtyOwner(named: "foot", in: session)
      let pty = try Descriptor(path: foot.paths[0], flags: O_WRONLY)
      tcflow(pty.number, TCOOFF)
      #expect(
        try session.run(["duskctl", "set", "light", "--app", "foot"]).errors.contains("Ctrl+S"))
      try session.duskctl("set", "follow", "--app", "foot")
      try session.waitUntilAsleepForGood(daemon.id)
      tcflow(pty.number, TCOON)
      try session.duskctl("set", "dark", "--app", "foot")
      try wait(for: dark, in: foot, session)
      #expect(!foot.output().contains(reset) && !foot.output().contains(light))
    }
  }

  @Test func aShortWriteIsFinished() throws {
    try TestSession.run { session in
      try session.startDaemon()
      let script = """
        import os, time
        os.kill(os.getppid(), 1); time.sleep(0.1)
        os.set_blocking(1, False)
        def fill():
          count = 0
          try:
            while True: count += os.write(1, b'x' * 100)
          except BlockingIOError: return count
        while fill(): time.sleep(0.1)
        open('\(session.path("full"))', 'w')
        time.sleep(600)
        """
      let foot = try PtyOwner(named: "foot", running: ["python3", "-c", script], in: session)
      try session.wait(for: "a full pty") { session.read("full") != nil }
      try session.duskctl("set", "light", "--app", "foot")
      foot.child.send(SIGHUP)
      try wait(for: #"^]11;rgb:fb/fa/f7^\\"#, in: foot, session)
      let sequences = foot.output().parts("^").dropFirst(2)
      #expect(sequences.count % 42 == 0 && !sequences.contains { $0.contains(text: "x") })
    }
  }

  @Test(arguments: [true, false]) func theColoursComeBackAfterAKill(byDisable: Bool) throws {
    try TestSession.run { session in
      let daemon = try session.startDaemon()
      let (foot, xterm) = (
        try PtyOwner(named: "foot", in: session), try PtyOwner(named: "xterm", in: session)
      )
      try session.duskctl("set", "light", "--app", "foot")
      try wait(for: light, in: foot, session)
      daemon.stop(SIGKILL)
      if byDisable { try session.duskctl("disable") }
      try session.startDaemon()
      if !byDisable { try session.duskctl("set", "follow", "--app", "foot") }
      try wait(for: reset, in: foot, session)
      #expect(xterm.output() == "")
      guard byDisable else { return }
      #expect(
        try session.run(["duskctl", "set", "dark", "--app", "foot"]).errors.contains(
          "duskctl enable"))
      #expect(!foot.output().contains(dark))
      try session.run(["duskctl", "enable", "--no-restart"])
      try wait(for: dark, in: foot, session)
    }
  }

  /// The stand-in catches SIGUSR1, for which it opens a pty, and would die of SIGUSR2.
  @Test func aSignalIsSentOnlyIfItIsCaught() throws {
    try TestSession.run { session in
      try session.write("home/.config/foot/foot.ini", "include=~/two\n")
      try session.write(
        "home/two", "[colors-dark]\nbackground=101010\n[colors-light]\nbackground=f0f0f0\n")
      try session.startDaemon()
      let foot = try PtyOwner(named: "foot", in: session)
      try session.duskctl("set", "light", "--app", "foot")
      try wait(for: light, in: foot, session)
      try session.duskctl("set", "dark", "--app", "foot")
      try wait(for: reset, in: foot, session)
      try session.wait(for: "the signal") { foot.paths.count == 2 }
      #expect(foot.child.status == nil && !foot.output().contains(dark))
    }
  }

  /// The kernel drops what was written just before a flush. tmux makes one; this makes many.
  @Test func coloursThatTmuxFlushesAtItsStartAreWrittenAgain() throws {
    try TestSession.run { session in
      try session.startDaemon()
      try session.duskctl("set", "light", "--app", "foot")
      try session.output(["install", "/usr/bin/python3", session.path("tmux")])
      let script = """
        import termios, time
        end = time.time() + 0.5
        while time.time() < end: termios.tcflush(1, termios.TCOFLUSH)
        print('started', flush=True)
        time.sleep(600)
        """
      let foot = try PtyOwner(
        named: "foot", running: [session.path("tmux"), "-c", script], in: session)
      try session.wait(for: "colours after the last flush") {
        foot.output().split(separator: "started", omittingEmptySubsequences: false).dropFirst()
          .contains { $0.contains(light) }
      }
    }
  }
}

import DuskCore
import Glibc
import Harness
import Linux
import Testing

@Suite struct HookTests {
  let hooks = "home/.config/duskd/hooks.d/"

  func logger(_ label: String) -> String { #"echo "\#(label)" >>"$HOME/log""# }

  func waitForLog(_ session: TestSession, _ lines: [String]) throws {
    try session.wait(for: "\(lines), not \(session.read("home/log") ?? "")") {
      session.read("home/log")?.parts("\n") == lines
    }
    try Files.remove(session.path("home/log"))
  }

  @Test func runInOrderForTheirOwnScopeAndAFailureStopsNothing() throws {
    try TestSession.run { session in
      try session.script(hooks + "10 $(odd); name", logger("10 $1 $DUSK_SCHEME [$DUSK_APP_ID]"))
      try session.script(hooks + "20-fails", "echo broken >&2; exit 3")
      try session.write(hooks + "30-not-executable", "")
      try session.script(hooks + "40", logger("40 $1"))
      for backup in ["40~", ".40.swp", "#40#", "40.bak"] {
        try session.script(hooks + backup, logger(backup))
      }
      try session.script(hooks + "a.App/10", logger("$DUSK_APP_ID $1"))
      let daemon = try session.startDaemon()
      try waitForLog(session, ["10 light light []", "40 light", "a.App light"])
      #expect(
        daemon.errors.contains(
          "broken\nduskd: the hook \(session.path(hooks))20-fails exited with status 3"))
      #expect(daemon.errors.contains("30-not-executable is not executable"))
      try session.setOverride("light")
      try session.call("SetAppOverride", "a.App", "dark")
      try waitForLog(session, ["a.App dark"])
      try session.setOverride("dark")
      try waitForLog(session, ["10 dark dark []", "40 dark"])
      try session.call("SetAppOverride", "a.App", "light")
      try waitForLog(session, ["a.App light"])
      try session.waitUntilAsleepForGood(daemon.id)
    }
  }

  @Test func aSlowHookDelaysNoSignalAndSkipsAheadToTheNewest() throws {
    try TestSession.run { session in
      try session.configure("[link a]\npath = ~/link\nlight = /light\ndark = /dark")
      try session.script(
        hooks + "1", logger("1 $1") + #"; until [ -e "$HOME/go" ]; do sleep 0.01; done"#)
      try session.script(hooks + "2", logger("2 $1"))
      let daemon = try session.startDaemon()
      try waitForLog(session, ["1 light"])
      let listener = try Listener(session)
      for _ in 1...3 {
        let scheme = try session.call("Toggle")?.string ?? ""
        try session.wait(for: "the link") {
          Files.linkTarget(session.path("home/link")) == "/" + scheme
        }
      }
      #expect(try listener.take().count == 3)
      try session.write("home/go", "")
      try waitForLog(session, ["2 light", "1 dark", "2 dark"])
      try session.waitUntilAsleepForGood(daemon.id)
      #expect(session.read("home/log") == nil)
    }
  }

  @Test func aHookPastItsTimeoutIsEndedAndABackgroundProgramIsNot() throws {
    try TestSession.run { session in
      try session.configure("[hooks]\ntimeout = 1")
      try session.script(hooks + "1", "trap '' TERM; sleep 600")
      try session.script(
        hooks + "2",
        #"(while [ ! -e "$HOME/go" ] && [ -e "$HOME" ]; do sleep 0.01; done; echo >&2 && \#(logger("alive"))) &"#
      )
      try session.script(hooks + "3", logger("3"))
      let daemon = try session.startDaemon()
      try waitForLog(session, ["3"])
      #expect(daemon.errors.contains("hooks.d/1 was ended at its timeout"))
      daemon.stop()
      try session.write("home/go", "")
      try waitForLog(session, ["alive"])
    }
  }

  @Test func darkmansScriptsRunWhenAskedForAndAUsersFileMasksTheSystems() throws {
    try TestSession.run { session in
      try session.script("share/light-mode.d/a", logger("masked"))
      try session.script("home/.local/share/light-mode.d/a", logger("light $#"))
      try session.script("share/dark-mode.d/b", logger("dark $#"))
      try session.script("share/darkman/c", logger("both $1"))
      try session.script(hooks + "own", logger("own"))
      let daemon = try session.startDaemon()
      try waitForLog(session, ["own"])
      daemon.stop()
      try session.configure("[hooks]\ndarkman = true")
      try session.startDaemon()
      try waitForLog(session, ["own", "both light", "light 0"])
      try session.call("Toggle")
      try waitForLog(session, ["own", "both dark", "dark 0"])
    }
  }

  @Test func namesAndVariablesThatAreNotUTF8PassAsTheyAre() throws {
    try TestSession.run { session in
      let prepare = #"""
        export HOME="$HOME/$(printf 'h\351')" ODD="$(printf '\377')"
        mkdir -p "$HOME/.config/duskd/hooks.d" && cd "$HOME/.config/duskd/hooks.d"
        printf '#!/bin/sh\nprintf %%s "${0##*/}$ODD" | od -An -tx1 >%s\n' "$0" >"$(printf '\344')"
        chmod +x * && exec "$1"
        """#
      try session.startDaemon(under: ["sh", "-c", prepare, session.path("seen")])
      try session.wait(for: "the hook") { session.read("seen")?.trimmed == "e4 ff" }
      #expect(
        try session.output(["sh", "-c", #"duskctl pick "$(printf '\351')" b | od -An -tx1"#])
          == "e9 0a")
    }
  }

  @Test func aHookThatWritesWithoutEndCostsTheDaemonNothing() throws {
    try TestSession.run { session in
      try session.script(
        hooks + "1", #"head -c 100000000 /dev/zero >&2; touch "$HOME/wrote"; exec yes >&2"#)
      let daemon = try session.startDaemon(under: ["sh", "-c", #"exec "$0" 2>/dev/null"#])
      try session.wait(for: "the output") { session.read("home/wrote") != nil }
      try session.call("GetAppScheme", "a")
      let before = Usage(of: daemon.id).wakeups
      try session.output(["sleep", "1"])
      #expect(Usage(of: daemon.id).wakeups - before < 5)
      #expect(
        Files.linkTarget("/proc/\(try session.output(["pgrep", "-P", "\(daemon.id)"]))/fd/2")
          == "/dev/null")
      try session.output(["pkill", "-P", "\(daemon.id)"])
    }
  }

  @Test func linksAreSwappedBeforeHooksAndSpareARealFile() throws {
    try TestSession.run { session in
      let variants = "light = /light\ndark = /dark\n"
      try session.configure(
        "[link a]\npath = ~/new/a\n\(variants)[link b]\npath = ~/b\napp = b\n\(variants)[link c]\npath = ~/c\n\(variants)"
      )
      try session.write("home/c", "precious")
      try session.write(TestSession.overridesFile, "format 1\napp b light\n")
      try session.script(hooks + "1", logger("$(readlink ~/new/a) $(readlink ~/b)"))
      let daemon = try session.startDaemon()
      try waitForLog(session, ["/light /light"])
      try session.call("Toggle")
      try waitForLog(session, ["/dark /light"])
      #expect(session.read("home/c") == "precious" && daemon.errors.contains("real file"))
    }
  }

  @Test(.enabled(if: Project.runsRootTests, "needs root"), arguments: TestSession.Bus.allCases)
  func underSystemd(bus: TestSession.Bus) throws {
    try TestSession.run(on: nil) { session throws in
      #expect(try session.runUnderSystemd("hooks.sh", on: bus) == "passed")
    }
  }
}

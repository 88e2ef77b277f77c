import DBus
import DuskBus
import Glibc
import Harness
import Posix
import Testing
import Text

/// GNOME's key behind the real portal. Tests/Desktops has the real switches.
@Suite struct SyncTests {
  func waitForKey(_ session: TestSession, toBe value: String) throws {
    try session.wait(for: "the key to be \(value)") {
      try session.output(["gsettings", "get", "org.gnome.desktop.interface", "color-scheme"])
        == "'\(value)'"
    }
  }

  @Test func theDesktopFollowsAndGoesBackAcrossARestart() throws {
    try TestSession.runDesktop { session in
      try session.setDesktop("prefer-light")
      try session.configure("[desktop]\nsync = true")
      let daemon = try session.startDaemon()
      try session.waitForProperty("SystemScheme", toBe: "light")
      for _ in 1...5 { try session.call("Toggle") }
      try waitForKey(session, toBe: "prefer-dark")
      try session.waitUntilAsleepForGood(daemon.id)
      daemon.stop()
      let next = try session.startDaemon()
      #expect(try session.property("SystemScheme") == .string("light"))
      try session.call("Toggle")
      try waitForKey(session, toBe: "prefer-light")
      #expect(try session.property("Override") == .string("follow"))

      try session.call("Toggle")
      try waitForKey(session, toBe: "prefer-dark")
      try session.waitUntilAsleepForGood(next.id)
      try session.setDesktop("default")
      try session.waitForProperty("Override", toBe: "follow")
      #expect(try session.property("SystemScheme") == .string("no-preference"))
    }
  }

  @Test(arguments: [("prefer-light", "light"), ("prefer-dark", "dark")])
  func aSettingThatThePortalHasYetToReportIsNotLost(key: String, system: String) throws {
    try TestSession.runDesktop { session in
      try session.configure("[desktop]\nsync = true")
      let daemon = try session.startDaemon()
      try session.wait(for: "the daemon to read the portal") {
        session.read("home/.local/state/duskd/sync-gnome")?.hasPrefix("no-preference") == true
      }
      let backend = try session.processID(of: "org.freedesktop.impl.portal.desktop.gtk")
      kill(backend, SIGSTOP)
      try session.setDesktop(key)
      try session.setOverride("dark")
      kill(backend, SIGCONT)
      try waitForKey(session, toBe: "prefer-dark")
      try session.waitUntilAsleepForGood(daemon.id)
      #expect(try session.property("Override") == .string("dark"))
      #expect(try session.property("SystemScheme") == .string(system))
      try session.setOverride("follow")
      try waitForKey(session, toBe: key)
    }
  }

  @Test(arguments: ["exit 3", "exec sleep 600"])
  func aWriteThatFailsOrHangsIsLoggedOnceAndDelaysNothing(script: String) throws {
    try TestSession.runDesktop { session in
      try session.setDesktop("prefer-light")
      try session.configure("[desktop]\nsync = true")
      try session.script("bin/gsettings", "echo >>\"$HOME/tries\"; \(script)")
      let daemon = try session.startDaemon([
        "PATH": "\(session.root)/bin:\(Project.binaries):/usr/bin"
      ])
      try session.waitForProperty("SystemScheme", toBe: "light")
      #expect(try session.call("Toggle") == .string("dark"))
      try session.wait(for: "the log") { daemon.errors.contains("was not changed: gsettings") }
      try session.waitUntilAsleepForGood(daemon.id)
      #expect(session.read("home/tries") == "\n")
      #expect(try session.property("EffectiveScheme") == .string("dark"))
    }
  }

  @Test func disablePutsTheDesktopBackOrSaysWhyNot() throws {
    try TestSession.runDesktop { session in
      try session.setDesktop("prefer-light")
      try session.configure("[desktop]\nsync = true")
      try session.script(
        "bin/gsettings", #"[ ! -e "$HOME/broken" ] && exec /usr/bin/gsettings "$@""#)
      try session.startDaemon(["PATH": "\(session.root)/bin:\(Project.binaries):/usr/bin"])
      try session.waitForProperty("SystemScheme", toBe: "light")
      try session.duskctl("set", "dark")
      try waitForKey(session, toBe: "prefer-dark")
      try session.write("home/broken", "")
      let failed = try session.run(["duskctl", "disable"])
      #expect(failed.status == .exited(1) && failed.errors.contains("not put back"))
      try Files.remove(session.path("home/broken"))
      try session.duskctl("disable")
      try waitForKey(session, toBe: "prefer-light")
    }
  }

  @Test func theDesktopIsLeftAloneIfTheUsersSettingCannotBeSaved() throws {
    try TestSession.runDesktop { session in
      try session.setDesktop("prefer-light")
      try session.configure("[desktop]\nsync = true")
      try session.write("home/.local/state/duskd/sync-gnome/in-the-way", "")
      let daemon = try session.startDaemon()
      try session.duskctl("set", "dark")
      try session.wait(for: "the log") { daemon.errors.contains("could not be saved first") }
      try waitForKey(session, toBe: "prefer-light")
    }
  }

  @Test(arguments: ["true", "false"]) func aHookThatSetsTheKeyPinsNothing(sync: String) throws {
    try TestSession.runDesktop { session in
      try session.setDesktop("prefer-light")
      try session.configure("[desktop]\nsync = \(sync)")
      try session.script(
        "home/.config/duskd/hooks.d/bridge",
        "gsettings set org.gnome.desktop.interface color-scheme prefer-$1")
      let daemon = try session.startDaemon()
      try session.waitForProperty("SystemScheme", toBe: "light")
      let listener = try Listener(session)
      for isQuick in [true, false] {
        try session.call("Toggle")
        if !isQuick {
          try waitForKey(session, toBe: "prefer-dark")
          try session.waitUntilAsleepForGood(daemon.id)
        }
        try session.call("Toggle")
        try session.waitUntilAsleepForGood(daemon.id)
        #expect(try listener.take() == ["/ dark override", "/ light system"])
        try waitForKey(session, toBe: "prefer-light")
      }
    }
  }
}

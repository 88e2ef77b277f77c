import DBus
import DuskBus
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

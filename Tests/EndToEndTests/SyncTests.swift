import DBus
import DuskBus
import Glibc
import Harness
import Linux
import Testing

/// GNOME's key behind the real portal. Tests/Desktops has the real switches.
@Suite struct SyncTests {
  let ledger = "home/.local/state/duskd/ledgers/gnome"
  let dconf: BusName = "ca.desrt.dconf"

  /// Until `mendWrites`, dconf's service runs this script in place of itself.
  func breakWrites(_ session: TestSession, with script: String) throws {
    try session.script("dconf", #"[ -e ~/mended ] && exec /usr/libexec/dconf-service; \#(script)"#)
    try session.makeActivatable(dconf, session.path("dconf"))
    guard try session.isOwned(dconf) else { return }
    kill(try session.processID(of: dconf), SIGKILL)
    try session.wait(for: "dconf to end") { try !session.isOwned(dconf) }
  }

  func mendWrites(_ session: TestSession) throws { try session.write("home/mended", "") }

  func dump(_ session: TestSession) throws -> String { try session.output(["dconf", "dump", "/"]) }

  func installThemes(_ session: TestSession) throws {
    for (name, color) in [("Fern-Aqua", "#fff"), ("Fern-Dark-Aqua", "#000")] {
      try session.write(
        "share/themes/\(name)/gtk-3.0/gtk.css", "@define-color theme_bg_color \(color);")
      try session.write("share/icons/\(name)/index.theme", "")
    }
    for key in ["gtk-theme", "icon-theme"] {
      try session.output(["gsettings", "set", "org.gnome.desktop.interface", key, "Fern-Aqua"])
    }
  }

  @Test(arguments: ["follow", "disable", "no daemon", "no bus"])
  func theWholeLookMovesAndComesBackExactly(ending: String) throws {
    try TestSession.runDesktop { session in
      try installThemes(session)
      try session.write("home/it's #1 %20.png", "")
      try session.configure(
        "[desktop]\nsync = true\ndark-wallpaper = \"~/it's #1 %20.png\"\ndark-cursor-theme = Gone")
      let own = try dump(session)
      let daemon = try session.startDaemon()
      try session.waitForProperty("Source", toBe: "default")
      try session.wait(for: "the ledger") { session.read(ledger) != nil }
      #expect(
        try session.run(["duskctl", "set", "dark"]).errors.contains("'Gone' is not installed"))
      let dark = try dump(session)
      for line in [
        "color-scheme='prefer-dark'", "gtk-theme='Fern-Dark-Aqua'", "icon-theme='Fern-Dark-Aqua'",
        "picture-uri-dark='file://\(session.root)/home/it%27s%20%231%20%2520.png'",
      ] { #expect(dark.contains(line)) }

      if ending.hasPrefix("no") { kill(daemon.id, SIGKILL) }
      let bus = ending == "no bus" ? ["DBUS_SESSION_BUS_ADDRESS": "unix:path=/none"] : [:]
      try session.output(["duskctl"] + (ending == "follow" ? ["set", "follow"] : ["disable"]), bus)
      #expect(try dump(session) == own)
    }
  }

  @Test func aWriteThatOutlivesAKilledDaemonIsStillOurs() throws {
    try TestSession.runDesktop { session in
      try session.configure("[desktop]\nsync = true")
      try breakWrites(
        session, with: #"touch ~/began; until [ -e ~/mended ]; do sleep 0.05; done; exec "$0""#)
      let own = try dump(session)
      let daemon = try session.startDaemon()
      try session.setOverride("dark")
      try session.wait(for: "the write") { session.read("home/began") != nil }
      kill(daemon.id, SIGKILL)
      let disable = try session.spawn(["duskctl", "disable"])
      try mendWrites(session)
      try session.wait(for: "disable") { disable.status != nil }
      #expect(try disable.status == .exited(0) && dump(session) == own)
    }
  }

  @Test(arguments: ["light dark owed - ", "light light owed dark", "\0\0\0\0"])
  func whatRelease11OwesIsCarriedOverAndADamagedRecordSetAside(record: String) throws {
    try TestSession.runDesktop { session in
      try session.setDesktop("prefer-dark")
      try session.write("home/.local/state/duskd/sync-gnome", record)
      try session.configure("[desktop]\nsync = true")
      let daemon = try session.startDaemon()
      guard record.hasPrefix("\0") else { return try waitForKey(session, toBe: "prefer-light") }
      try session.wait(for: "the log") { daemon.errors.contains("is damaged") }
      #expect(session.read("home/.local/state/duskd/sync-gnome.damaged-1") == record)
    }
  }

  @Test(arguments: ["end", "own\tgtk-theme"])
  func disableGivesBackWhatIsReadableOfADamagedLedgerAndNamesTheRest(cut: String) throws {
    try TestSession.runDesktop { session in
      try installThemes(session)
      try session.configure("[desktop]\nsync = true")
      let own = try dump(session)
      let daemon = try session.startDaemon()
      try session.wait(for: "the ledger") { session.read(ledger) != nil }
      try session.duskctl("set", "dark")
      try session.waitUntilAsleepForGood(daemon.id)
      let lines = try #require(session.read(ledger)).parts("\n").prefix { !$0.hasPrefix(cut) }
      try session.write(ledger, lines.map { $0 + "\n" }.joined())
      let result = try session.run(["duskctl", "disable"])
      try waitForKey(session, toBe: "default")
      if cut == "end" {
        #expect(try result.status == .exited(0) && dump(session) == own)
      } else {
        #expect(result.status == .exited(1) && result.errors.contains(": GTK theme, icon theme"))
        try session.duskctl("disable")
      }
    }
  }

  @Test func aDamagedLedgerStaysWhileItsRepairCannotBeSaved() throws {
    try TestSession.runDesktop { session in
      try session.configure("[desktop]\nsync = true")
      let daemon = try session.startDaemon()
      try session.duskctl("set", "dark")
      try session.waitUntilAsleepForGood(daemon.id)
      kill(daemon.id, SIGKILL)
      try session.write(ledger, try #require(session.read(ledger)?.before(suffix: "end\n")))
      try session.write("faults/fail-file", "")
      let fault = [
        "LD_PRELOAD": try session.library("faulty-disk"), "FAULTS": session.path("faults"),
      ]
      #expect(try session.run(["duskctl", "disable"], fault).status == .exited(1))
      try session.duskctl("disable")
      #expect(try !dump(session).contains("prefer-dark"))
    }
  }

  /// The wallpaper's name is that of the side's picture, so it also changes with the scheme.
  @Test func eachSideGetsItsConfiguredWallpaperWhateverTheOtherHas() throws {
    try TestSession.runDesktop { session in
      for name in ["a", "l"] { try session.write("home/\(name).png", "") }
      func setPicture(_ name: String) throws {
        let uri = "file://\(session.root)/home/\(name).png"
        try session.output(["gsettings", "set", "org.gnome.desktop.background", "picture-uri", uri])
      }
      func shows(_ key: String, _ name: String, in mode: String) throws -> Bool {
        try session.duskctl("set", mode)
        return try dump(session).contains("\(key)='file://\(session.root)/home/\(name).png'")
      }
      try setPicture("a")
      try session.configure(
        "[desktop]\nsync = true\nlight-wallpaper = ~/l.png\ndark-wallpaper = ~/a.png")
      let daemon = try session.startDaemon()
      try session.waitUntilAsleepForGood(daemon.id)
      #expect(try shows("picture-uri-dark", "a", in: "dark"))
      try setPicture("w")
      #expect(try shows("picture-uri", "w", in: "follow") && shows("picture-uri", "l", in: "light"))
    }
  }

  @Test func aWallpaperThatIsNoPictureIsRefused() throws {
    try TestSession.runDesktop { session in
      try session.write("home/night.pdf", "%PDF-1.4")
      try session.configure("[desktop]\nsync = true\ndark-wallpaper = ~/night.pdf")
      try session.startDaemon()
      try session.wait(for: "the ledger") { session.read(ledger) != nil }
      #expect(try session.run(["duskctl", "set", "dark"]).errors.contains("is no picture"))
      #expect(try !dump(session).contains("night.pdf"))
    }
  }

  @Test func aThemeThatIsReplacedAfterAFlipStaysWithItsSide() throws {
    try TestSession.runDesktop { session in
      try installThemes(session)
      try session.write("share/themes/Ink/gtk-3.0/gtk.css", "@define-color theme_bg_color #000;")
      try session.configure("[desktop]\nsync = true")
      try session.startDaemon()
      try session.wait(for: "the ledger") { session.read(ledger) != nil }
      try session.setDesktop("prefer-dark")
      try session.waitForProperty("SystemScheme", toBe: "dark")
      try session.output(["gsettings", "set", "org.gnome.desktop.interface", "gtk-theme", "Ink"])
      try session.duskctl("set", "light")
      #expect(try dump(session).contains("gtk-theme='Fern-Aqua'"))
    }
  }

  @Test func aProfileMayNameAnotherDatabase() throws {
    try TestSession.run(on: nil) { session in
      try session.write("profile", "user-db:other\n")
      session.environment["DCONF_PROFILE"] = session.path("profile")
      try session.startDesktop()
      try session.configure("[desktop]\nsync = true")
      try session.startDaemon()
      try session.setOverride("dark")
      try waitForKey(session, toBe: "prefer-dark")
      try session.duskctl("set", "follow")
      #expect(try dump(session) == "")
    }
  }

  @Test func anotherBackendIsReadAndGivenBack() throws {
    try TestSession.run(on: nil) { session in
      session.environment["GSETTINGS_BACKEND"] = "keyfile"
      try session.startDesktop()
      let wallpaper = ["org.gnome.desktop.background", "picture-uri-dark"]
      try session.output(["gsettings", "set"] + wallpaper + [#""file:///the cat's nap.png""#])
      let file = "home/.config/glib-2.0/settings/keyfile"
      let own = try #require(session.read(file))
      try session.write("home/night.png", "")
      try session.configure("[desktop]\nsync = true\ndark-wallpaper = ~/night.png")
      try session.startDaemon()
      try session.wait(for: "the ledger") { session.read(ledger) != nil }
      try session.duskctl("set", "dark")
      #expect(try session.output(["gsettings", "get"] + wallpaper).contains("night.png"))
      try session.duskctl("set", "follow")
      #expect(
        session.read(file)?.parts("\n").filter { $0.contains("=") }
          == own.parts("\n").filter { $0.contains("=") })
    }
  }

  @Test func aBackendThatKeepsNothingIsNamedAndEndsNoOverride() throws {
    try TestSession.runDesktop { session in
      try session.configure("[desktop]\nsync = true")
      let daemon = try session.startDaemon(["GSETTINGS_BACKEND": "memory"])
      try session.wait(for: "the ledger") { session.read(ledger) != nil }
      #expect(try session.run(["duskctl", "set", "dark"]).errors.contains("keeps nothing"))
      try session.waitUntilAsleepForGood(daemon.id)
      #expect(try session.property("Override") == .string("dark"))
    }
  }

  @Test func highContrastStays() throws {
    try TestSession.runDesktop { session in
      try installThemes(session)
      try session.output([
        "gsettings", "set", "org.gnome.desktop.a11y.interface", "high-contrast", "true",
      ])
      try session.configure("[desktop]\nsync = true")
      let daemon = try session.startDaemon()
      try session.setOverride("dark")
      try waitForKey(session, toBe: "prefer-dark")
      try session.waitUntilAsleepForGood(daemon.id)
      #expect(try !dump(session).contains("Fern-Dark"))
    }
  }

  @Test func aTimedChoiceSaysWhatItReplaces() throws {
    try TestSession.run { session in
      try session.startDaemon()
      let timed = ["duskctl", "set", "dark", "--for", "1h"]
      #expect(try !session.run(timed).errors.contains("replaces"))
      try session.duskctl("set", "light")
      #expect(try session.run(timed).errors.contains("replaces your lasting choice of light"))
    }
  }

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
        session.read(ledger)?.contains("no-preference") == true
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

  @Test func aWriteThatFailsIsLoggedOnceAndDelaysNothing() throws {
    try TestSession.runDesktop { session in
      try session.setDesktop("prefer-light")
      try session.configure("[desktop]\nsync = true")
      try session.output(["gsettings", "set", "org.gnome.desktop.interface", "gtk-theme", "None"])
      try breakWrites(session, with: "exit 3")
      let daemon = try session.startDaemon()
      try session.waitForProperty("SystemScheme", toBe: "light")
      #expect(try session.call("Toggle") == .string("dark"))
      try session.wait(for: "the log") { daemon.errors.contains("setting was not set: ") }
      try session.waitUntilAsleepForGood(daemon.id)
      #expect(daemon.errors.parts("\n").count { $0.contains("setting was not set: ") } == 1)
      #expect(try session.property("EffectiveScheme") == .string("dark"))
    }
  }

  @Test func disablePutsTheDesktopBackOrSaysWhyNot() throws {
    try TestSession.runDesktop { session in
      try session.setDesktop("prefer-light")
      try session.configure("[desktop]\nsync = true")
      try session.startDaemon()
      try session.waitForProperty("SystemScheme", toBe: "light")
      try session.duskctl("set", "dark")
      try waitForKey(session, toBe: "prefer-dark")
      try breakWrites(session, with: "exit 1")
      let failed = try session.run(["duskctl", "disable"])
      #expect(
        failed.status == .exited(1) && failed.errors.contains("not put back to 'prefer-light'"))
      try mendWrites(session)
      try session.duskctl("disable")
      try waitForKey(session, toBe: "prefer-light")
    }
  }

  @Test func savingTheConfigurationDoesNotUndoDisable() throws {
    try TestSession.runDesktop { session in
      try session.configure("[desktop]\nsync = true")
      try session.startDaemon()
      try session.duskctl("disable")
      try session.configure("[desktop]\nsync = true\n[general]\nno-preference = dark")
      try session.waitForProperty("EffectiveScheme", toBe: "dark")
      #expect(try session.client().daemonStatus?.sync == .off)
    }
  }

  @Test func aMistakeElsewhereInTheFileDoesNotTurnSyncOn() throws {
    try TestSession.runDesktop { session in
      try session.write("home/.local/state/duskd/enabled", "")
      try session.configure("[desktop]\nsync = false\n[schedule]\nmode = moon")
      try session.startDaemon()
      try session.waitForProperty("Source", toBe: "default")
      #expect(try session.client().daemonStatus?.sync == .off)
    }
  }

  @Test func theDesktopIsLeftAloneIfTheUsersSettingCannotBeSaved() throws {
    try TestSession.runDesktop { session in
      try session.setDesktop("prefer-light")
      try session.configure("[desktop]\nsync = true")
      try session.write("home/.local/state/duskd/ledgers", "in the way")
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

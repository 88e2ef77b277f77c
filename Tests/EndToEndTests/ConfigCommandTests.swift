import Harness
import Linux
import Testing

@Suite struct ConfigCommandTests {
  let file = "home/.config/duskd/duskd.conf"

  @Test func itEditsOneKeyAndKeepsTheRest() throws {
    try TestSession.run(on: nil) { session in
      try session.configure("# mine\n[schedule]\nsunset-offset = 5  # why\n")
      #expect(try session.duskctl("config", "schedule.dark-at") == "19:00")
      try session.duskctl("config", "schedule.sunset-offset", "-30")
      try session.duskctl("config", "desktop.dark-wallpaper", "/a #2; b.png")
      #expect(try session.duskctl("config", "desktop.dark-wallpaper") == "/a #2; b.png")
      try session.duskctl("config", "--unset", "desktop.dark-wallpaper")
      #expect(try session.duskctl("config", "desktop.dark-wallpaper") == "")
      #expect(
        session.read(file)?.hasPrefix("# mine\n[schedule]\nsunset-offset = -30  # why\n") == true)
    }
  }

  @Test(arguments: [
    ["schedule.mode", "moon"], ["mode", "sun"], ["link.path", "/a"],
    ["--unset", "schedule.mode", "sun"],
    ["desktop.dark-wallpaper", "/a\n[hooks]"], ["desktop.dark-gtk-theme", "'a' #\"b"],
  ])
  func aBadValueChangesNothing(words: [String]) throws {
    try TestSession.run(on: nil) { session in
      let result = try session.run(["duskctl", "config"] + words)
      #expect(result.status == .exited(2))
      #expect(session.read(file) == nil)
    }
  }

  @Test func aScheduleActsAtOnce() throws {
    try TestSession.run { session in
      try session.startDaemon()
      try session.setOverride("light")
      try session.duskctl("config", "schedule.mode", "fixed")
      try session.waitForProperty("Source", toBe: "schedule")
    }
  }

  @Test func theLinesThatEnablePrintsCarryDarkmansSettingsOver() throws {
    try TestSession.run(on: nil) { session in
      try session.write(
        "home/.config/darkman/config.yaml",
        "# lat: 1\nlat: -33.9\nlng: 151.2 # home\nusegeoclue: false\n")
      let lines = try session.run(["duskctl", "enable"]).output.parts("\n")
      #expect(lines.contains("systemctl --user disable --now darkman"))
      try session.output([
        "sh", "-ec", lines.filter { $0.hasPrefix("duskctl ") }.joined(separator: "\n"),
      ])
      let values = try [
        "schedule.latitude", "schedule.longitude", "schedule.mode", "hooks.darkman",
      ]
      .map { try session.duskctl("config", $0) }
      #expect(values == ["-33.9", "151.2", "sun", "true"])
      #expect(try !session.run(["duskctl", "enable"]).errors.contains("darkman"))
    }
  }

  @Test func theAppOfALinkIsNotTheKeyOfThatName() throws {
    try TestSession.run(on: nil) { session in
      let link = "[link a]\npath = /a\nlight = /b\ndark = /c\napp = foot\n"
      try session.configure(link)
      try session.duskctl("config", "keys.app", "F9")
      #expect(try session.run(["duskctl", "config", "keys.app"]).errors == "")
      try session.duskctl("config", "--unset", "keys.app")
      #expect(session.read(file) == link + "\n[keys]\n# app = F9\n")
    }
  }
}

import DuskCore
import Harness
import Linux
import Testing

@Suite struct ExampleTests {
  let examples = Project.root + "/docs/examples"
  let app = "org.example.Editor"

  @Test func shellAndC() throws {
    try TestSession.run { session in
      try session.startDaemon()
      let build = #"cc -Wall -Werror "$1" -o "$2" $(pkg-config --cflags --libs gio-2.0)"#
      try session.output(["sh", "-c", build, "sh", examples + "/follow.c", session.path("follow")])
      let c = try session.spawn([session.path("follow")])
      let shell = try session.spawn([examples + "/follow.sh"])
      try session.waitFor(c, toPrint: ["light"])
      try session.waitFor(shell, toPrint: ["theme: GitHub"])
      try session.call("SetAppOverride", app, "dark")
      try session.waitFor(c, toPrint: ["light", "dark"])
      try session.waitFor(shell, toPrint: ["theme: GitHub", "theme: Dracula"])
    }
  }

  @Test func thePickerChangesAnOpenDialogAndKeepsItsText() throws {
    try TestSession.runDesktop { session in
      try session.startDaemon()
      let picker = try session.spawn([examples + "/picker.py"])
      let (window, dialog) = (try session.window("^Editor$"), try session.window("^Note$", x: 500))
      try session.waitFor(dialog, toBe: "light")
      let type = ["xdotool", "mousemove", "560", "60", "windowfocus", "--sync", dialog]
      try session.output(type + ["type", "still here"])
      try session.output(["xdotool", "windowfocus", "--sync", window])
      try session.click(190, 15)
      try session.wait(for: "the stored mode") { try session.storedApps() == [app: "dark"] }
      for id in [window, dialog] { try session.waitFor(id, toBe: "dark") }
      try session.duskctl("set", "follow", "--app", app)
      try session.waitFor(dialog, toBe: "light")
      try session.output(type + ["key", "Return"])
      try session.waitFor(picker, toPrint: ["still here"])
    }
  }

  @Test(.enabled(if: Project.runsSlowTests, "run by make test"))
  func anOutsidePackageBuildsByGitURLAndWorksUnderGLib() throws {
    try TestSession.run { session in
      let build = """
        mkdir duskd && cp -r "$1"/Package.swift "$1"/Sources "$1"/Tests duskd && cp -r "$2" outside
        git -C duskd init -qb main && git -C duskd add . &&
          git -C duskd -c user.name=Test -c user.email=test@example.org commit -qm Test
        sed -i 's|name: "duskd", path: "../../.."|url: "file://'"$PWD"'/duskd", branch: "main"|' outside/Package.swift
        rm -rf outside/.build; swift build --package-path outside -Xlinker --allow-shlib-undefined >&2
        """
      try session.output(
        ["env", "-C", session.root, "sh", "-ec", build, "sh", Project.root, examples + "/swift"],
        within: .seconds(900))
      try session.startDaemon()
      let built = session.path("outside/.build/debug")
      let editor = try session.spawn(["stdbuf", "-oL", built + "/Editor", "dark"])
      try session.waitFor(editor, toPrint: ["moon.png"])
      let glib = try session.spawn(["stdbuf", "-oL", built + "/GLibEditor", "light"])
      try session.waitFor(glib, toPrint: ["dark dark", "light light", "stored"])
      try session.duskctl("set", "follow", "--app", app)
      try session.wait(for: "the change under GLib") { glib.lines.last == "follow light" }
      try session.waitFor(editor, toPrint: ["moon.png", "sun.png"])
    }
  }
}

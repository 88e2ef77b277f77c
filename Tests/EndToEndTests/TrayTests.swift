import DBus
import DuskBus
import Harness
import Testing

@Suite struct TrayTests {
  struct Probe {
    let session: TestSession
    let name: BusName

    init(_ session: TestSession, _ tray: Child) throws {
      self.session = session
      let name = BusName(stringLiteral: "org.kde.StatusNotifierItem-\(tray.id)-1")
      self.name = name
      try session.wait(for: "the tray") { try session.isOwned(name) }
    }

    var menu: Endpoint {
      Endpoint(name: name, path: "/MenuBar", interface: "com.canonical.dbusmenu")
    }

    /// Each item as its path of labels, with a star if it is selected.
    func items() throws -> [(label: String, id: Value)] {
      func flatten(_ item: Value, _ above: String) -> [(String, Value)] {
        let fields = item.unwrapped.elements
        let label = above + (fields[1]["label"]?.string ?? "")
        let children = fields[2].elements.flatMap { flatten($0, label.isEmpty ? "" : label + "/") }
        let star = fields[1]["toggle-state"] == .int32(1) ? "*" : ""
        return children.isEmpty ? [(label + star, fields[0])] : children
      }
      let reply = try session.client().wait(
        menu, "GetLayout", [.int32(0), .int32(-1), .strings([])])
      return flatten(reply[1], "")
    }

    func click(_ label: String) throws {
      let item = try #require(try items().first { $0.label == label })
      try session.client().wait(
        menu, "Event", [item.id, .string("clicked"), .variant(.int32(0)), .uint32(0)])
    }

    func waitForSelection(_ expected: [String]) throws {
      try session.wait(for: "\(expected)") {
        try items().map(\.label).filter { $0.hasSuffix("*") } == expected
      }
    }
  }

  @Test func theMenuFollowsEveryChangeAndRestart() throws {
    try TestSession.run { session in
      let daemon = try session.startDaemon()
      let tray = try Probe(session, session.spawn(["duskctl", "tray"]))
      try tray.waitForSelection(["Follow System*"])
      try session.installApp("named")
      for app in ["named", "my_app"] { try session.call("SetAppOverride", app, "dark") }
      try tray.waitForSelection(["Follow System*", "App named/Dark*", "my__app/Dark*"])

      daemon.stop()
      try session.wait(for: "the notice") {
        try tray.items().map(\.label) == ["duskd is not running", "", "Quit"]
      }
      try session.startDaemon()
      try session.wait(for: "the menu") { try tray.items().count == 12 }
      try tray.click("my__app/Light")
      try session.wait(for: "the click") {
        try session.storedApps() == ["my_app": "light", "named": "dark"]
      }
    }
  }

  @Test(arguments: [
    ("LANG=pt_BR.UTF-8", "Brazilian"), ("LANG=pt_PT.UTF-8", "Portuguese"),
    ("LC_MESSAGES=sr_RS.UTF-8@latin", "Latin"), ("LANGUAGE=fi:sr", "Serbian"),
    ("LANG=fi_FI.UTF-8", "App notes"),
  ])
  func namesAnAppInTheUsersLanguage(variable: String, name: String) throws {
    try TestSession.run { session in
      try session.installApp(
        "notes",
        more: "Name[pt_BR]=Brazilian\nName[pt]=Portuguese\nName[sr]=Serbian\nName[sr@latin]=Latin")
      try session.startDaemon()
      try session.call("SetAppOverride", "notes", "dark")
      let tray = try Probe(session, session.spawn(["env", variable, "duskctl", "tray"]))
      try tray.waitForSelection(["Follow System*", name + "/Dark*"])
    }
  }

  @Test func listsRunningAppsNamesTheScheduleOpensTheSettingsAndTogglesWithoutAMenu() throws {
    try TestSession.run { session in
      try session.startDaemon()
      try session.write("share/dbus-1/services/local.duskd.Settings.service", "")
      try session.makeActivatable(
        "local.duskd.Settings", "/bin/sh -c 'touch \(session.root)/opened; exit 1'")
      let tray = try Probe(session, session.spawn(["duskctl", "tray"]))
      try session.installApp("running", exec: "python3 " + session.path("apps/running/running"))
      _ = try session.startApp("running", reading: nil)
      try tray.waitForSelection(["Follow System*", "App running/Follow System*"])
      try session.schedule(lightIn: -3600, darkIn: 3600)
      try session.wait(for: "the line") {
        try tray.items().contains { $0.label.hasSuffix("by the schedule") }
      }

      try tray.click("Dark")
      try session.wait(for: "a choice that ends") {
        try tray.items().contains { $0.label.hasPrefix("Dark, by your choice; from") }
      }
      try tray.click("Follow Schedule")
      try session.waitForProperty("Source", toBe: "schedule")
      try tray.click("Settings…")
      try session.wait(for: "the window") { session.read("opened") != nil }
      let item = Endpoint(
        name: tray.name, path: "/StatusNotifierItem", interface: "org.kde.StatusNotifierItem")
      try session.client().wait(item, "ContextMenu", [.int32(0), .int32(0)])
      try session.waitForProperty("Override", toBe: "dark")
      try tray.click("Quit")
      try session.wait(for: "its end") { try !session.isOwned(tray.name) }
    }
  }

  @Test func clickedInARealPanelThatRestarts() throws {
    try TestSession.runDesktop { session in
      try session.write(
        "home/.config/xfce4/xfconf/xfce-perchannel-xml/xfce4-panel.xml",
        """
        <channel name="xfce4-panel" version="1.0"><property name="configver" type="int" value="2"/>
        <property name="panels" type="array"><value type="int" value="1"/>
        <property name="panel-1" type="empty">
        <property name="position" type="string" value="p=6;x=0;y=0"/>
        <property name="position-locked" type="bool" value="true"/>
        <property name="length" type="uint" value="100"/><property name="size" type="uint" value="32"/>
        <property name="plugin-ids" type="array"><value type="int" value="1"/></property>
        </property></property><property name="plugins" type="empty">
        <property name="plugin-1" type="string" value="systray"/></property></channel>
        """)
      try session.output([
        "cp", "/usr/share/dbus-1/services/org.xfce.Xfconf.service", session.path("services"),
      ])
      try session.client().wait(.bus, "ReloadConfig")
      try session.startDaemon()
      try session.write(
        "share/applications/browser.desktop", "[Desktop Entry]\nType=Application\nName=Firefox\n")
      try session.call("SetAppOverride", "browser", "light")
      try session.spawn(["duskctl", "tray"])

      // The icon's arrival cannot be seen from outside, so the pointer tries until it is there.
      func retry(_ action: () throws -> Void, until mode: String) throws {
        try session.wait(for: "a click to give \(mode)", within: .seconds(90)) {
          try action()
          let done = { try session.property("Override") == .string(mode) }
          return (try? session.wait(for: mode, within: .seconds(2), until: done)) != nil
        }
      }
      let panel = try session.spawn(["xfce4-panel", "--disable-wm-check"])
      try retry({ try session.click(16, 16, button: 2) }, until: "dark")
      panel.stop()
      try session.spawn(["xfce4-panel", "--disable-wm-check"])
      try retry(
        {
          try session.output(["xdotool", "key", "Escape"])
          try session.click(16, 16)
          try session.output(["xdotool", "sleep", "0.5", "mousemove", "60", "125", "sleep", "0.6"])
          try session.click(60, 97)
        }, until: "light")
    }
  }
}

import DBus
import DuskBus
import DuskCore
import DuskSetup
import Linux

/// What is not done of the set-up, the keys, the tray, and starting over.
final class SetupPage {
  private let layout: Layout
  private let bus: Connection?

  /// Its buttons are the window's actions of the same names.
  init(bus: Connection?) {
    self.bus = bus
    let keys = Shortcut.allCases.map { shortcut in
      Rows.row(
        "\(shortcut)",
        shortcut == .app
          ? translated("Flip the Window That You Are In") : translated("Flip Everything"), "",
        #"<object class="GtkLabel" id="\#(shortcut)"/>"#)
    }
    layout = Rows.page([
      Rows.group(
        "group", "",
        keys + [Rows.toggle("tray", translated("Icon in the Tray"))]),
      Rows.group(
        "start-over", "",
        [
          Rows.buttons(
            "reset", translated("Reset the Style and All Apps"),
            translated("They follow again; the schedule and the looks stay"),
            ["reset": translated("Reset")]),
          Rows.buttons(
            "everything", translated("Reset Everything"),
            translated("The schedule, the looks and the terminals too"),
            ["everything": translated("Reset…")]),
          Rows.buttons(
            "disable", translated("Turn Off Light and Dark"),
            translated("Every app and the desktop get their own look back"),
            ["disable": translated("Turn Off")]),
          // Last, since it comes late and would move the buttons.
          Rows.text("undone"),
        ]),
    ])
    // So that the focus does not start on Reset.
    layout["app-row"][flag: "focusable"] = true
    for id in ["reset", "everything", "disable"] { layout[id][text: "action-name"] = "win." + id }
    layout["tray"].on("notify::active") { [unowned self] in setTray(layout["tray"][flag: "active"])
    }
    show([])
  }

  var widget: Object { layout["page"] }
  private var trayState: String? { bus?.state(ofUnitFile: Endpoint.trayUnit) }

  func show(_ facts: [SetupFact]) {
    let undone = facts.filter { !$0.isDone }.inPlainWords
    layout["undone"][text: "label"] = undone.joined(separator: "\n\n")
    layout["undone"].isVisible = !undone.isEmpty
    for shortcut in Shortcut.allCases { layout["\(shortcut)"][text: "label"] = translated("None") }
    for case .key(let shortcut, let key) in facts {
      layout["\(shortcut)"][text: "label"] = key.description
    }
    let hasTray = bus?.hasOwner("org.kde.StatusNotifierWatcher") == true
    layout["tray"][flag: "active"] = trayState == "enabled"
    layout["tray-row"][flag: "sensitive"] = trayState == "enabled" || trayState != nil && hasTray
    layout["tray-row"][text: "subtitle"] = hasTray ? "" : translated("This desktop has no tray")
  }

  func setTray(_ isOn: Bool) {
    guard isOn != (trayState == "enabled") else { return }
    let files: [Value] =
      [.strings([Endpoint.trayUnit]), .bool(false)] + (isOn ? [.bool(false)] : [])
    _ = try? bus?.wait(.systemd, isOn ? "EnableUnitFiles" : "DisableUnitFiles", files)
    _ = try? bus?.wait(
      .systemd, isOn ? "StartUnit" : "StopUnit", [.string(Endpoint.trayUnit), .string("replace")])
    layout["tray"][flag: "active"] = trayState == "enabled"
  }
}

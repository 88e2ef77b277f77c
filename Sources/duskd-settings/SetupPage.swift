import DuskDesktop
import Linux

/// Turning duskd on and off, its keys, and starting over.
final class SetupPage {
  var isEnabled = false {
    didSet {
      layout["enable"][text: "label"] = isEnabled ? translated("Disable") : translated("Enable")
      layout["enable-row"][text: "subtitle"] =
        isEnabled
        ? translated("Disabling gives every app and the desktop their own look back")
        : Page.enablingWarning
    }
  }

  private let layout: Layout

  init(
    environment: Environment, run: @escaping (SetupTask) -> Void,
    resetEverything: @escaping () -> Void
  ) {
    let keys = Shortcut.allCases.map { shortcut in
      Rows.row(
        "\(shortcut)",
        shortcut == .app ? translated("Flip the Focused App") : translated("Flip the Style"), "",
        #"<object class="GtkLabel"><property name="label">\#(shortcut.title)</property></object>"#)
    }
    let advice = """
      <child><object class="GtkLabel" id="advice">
        <property name="wrap">true</property><property name="selectable">true</property>
        <property name="xalign">0</property><property name="margin-top">12</property>
      </object></child>
      """
    layout = Rows.page([
      Rows.group(
        "group", "",
        [
          Rows.buttons(
            "enable", translated("Apps Obey These Choices"), "", ["enable": translated("Enable")])
        ]),
      Rows.group("keys", translated("Keys"), keys + [advice]),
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
        ]),
    ])
    layout["enable"].on("clicked") { [unowned self] in run(isEnabled ? .disable : .enable) }
    layout["reset"].on("clicked") { run(.reset) }
    layout["everything"].on("clicked", resetEverything)

    let desktop = DesktopSession(environment).desktop
    layout["advice"][text: "label"] = desktop.adviceOnShortcuts ?? ""
    layout["advice"].isVisible = !layout["advice"][text: "label"].isEmpty
    for shortcut in Shortcut.allCases where layout["advice"].isVisible {
      layout["\(shortcut)-row"][text: "subtitle"] = translated("Once you have added it, as below")
    }
    for shortcut in desktop.shortcutsInUse() {
      layout["\(shortcut)-row"][text: "subtitle"] =
        translated(
          "That key does something else here; give another the command {command}",
          ["command": shortcut.command()])
    }
  }

  var widget: Object { layout["page"] }
}

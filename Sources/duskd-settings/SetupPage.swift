import DuskDesktop
import Posix
import Text

/// Turning duskd on and off, its keys, and starting over.
final class SetupPage {
  var isEnabled = false {
    didSet {
      layout["enable"][text: "label"] = isEnabled ? "Disable" : "Enable"
      layout["enable-row"][text: "subtitle"] =
        isEnabled
        ? "Disabling gives every app and the desktop their own look back"
        : "This restarts the portal, unless a screen is being shared"
    }
  }

  private let layout: Layout

  /// `run` takes a command of duskctl's.
  init(
    environment: Environment, run: @escaping (String) -> Void, resetEverything: @escaping () -> Void
  ) {
    let keys = Shortcut.allCases.map { shortcut in
      Rows.row(
        "\(shortcut)", shortcut == .app ? "Flip the Focused App" : "Flip the Style", "",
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
        "group", "", [Rows.buttons("enable", "Apps Obey These Choices", "", ["enable": "Enable"])]),
      Rows.group("keys", "Keys", keys + [advice]),
      Rows.group(
        "start-over", "",
        [
          Rows.buttons(
            "reset", "Reset the Style and All Apps",
            "They follow again; the schedule and the looks stay", ["reset": "Reset"]),
          Rows.buttons(
            "everything", "Reset Everything", "The schedule, the looks and the terminals too",
            ["everything": "Reset…"]),
        ]),
    ])
    layout["enable"].on("clicked") { [unowned self] in run(isEnabled ? "disable" : "enable") }
    layout["reset"].on("clicked") { run("reset") }
    layout["everything"].on("clicked", resetEverything)

    let session = DesktopSession(environment)
    let desktop = Desktops.running(in: session)
    layout["advice"][text: "label"] = desktop.adviceOnShortcuts(in: session.display) ?? ""
    layout["advice"].isVisible = !layout["advice"][text: "label"].isEmpty
    for shortcut in Shortcut.allCases where layout["advice"].isVisible {
      layout["\(shortcut)-row"][text: "subtitle"] = "Once you have added it, as below"
    }
    for shortcut in desktop.shortcutsInUse(in: session) {
      layout["\(shortcut)-row"][text: "subtitle"] =
        "That key does something else here; give another the command \(shortcut.command())"
    }
  }

  var widget: Object { layout["page"] }
}

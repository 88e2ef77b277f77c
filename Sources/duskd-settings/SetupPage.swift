import DuskCore
import DuskFiles
import DuskSetup
import Linux

/// Turning duskd on and off, what is not done of that, its keys, and starting over.
final class SetupPage {
  private let layout: Layout
  private let environment: Environment
  /// The steps look at their effects, which takes a login shell and a worker.
  private let checking: Background?
  private var isEnabled = false

  init(
    environment: Environment, loop: EventLoop, run: @escaping (SetupTask) -> Void,
    resetEverything: @escaping () -> Void
  ) {
    self.environment = environment
    checking = try? Background(on: loop)
    let keys = Shortcut.allCases.map { shortcut in
      Rows.row(
        "\(shortcut)",
        shortcut == .app ? translated("Flip the Focused App") : translated("Flip the Style"), "",
        #"<object class="GtkLabel" id="\#(shortcut)"/>"#)
    }
    let undone = """
      <child><object class="GtkLabel" id="undone">
        <property name="wrap">true</property><property name="wrap-mode">word-char</property>
        <property name="selectable">true</property>
        <property name="xalign">0</property><property name="margin-top">12</property>
      </object></child>
      """
    layout = Rows.page([
      Rows.group(
        "group", "",
        [
          Rows.buttons(
            "enable", translated("Apps Obey These Choices"), "", ["enable": translated("Enable")]),
          undone,
        ]),
      Rows.group("keys", translated("Keys"), keys),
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
    show([], isEnabled: Enablement(environment.folders) == .enabled)
  }

  var widget: Object { layout["page"] }

  func check() {
    checking?.run { [environment] in
      let setup = Setup(in: environment)
      return (setup.isEnabled ? setup.check() : [], setup.isEnabled)
    } then: { [unowned self] in
      show($0, isEnabled: $1)
    }
  }

  private func show(_ facts: [SetupFact], isEnabled: Bool) {
    self.isEnabled = isEnabled
    layout["enable"][text: "label"] = isEnabled ? translated("Disable") : translated("Enable")
    layout["enable-row"][text: "subtitle"] =
      isEnabled
      ? translated("Disabling gives every app and the desktop their own look back")
      : Page.enablingWarning
    let undone = facts.filter { !$0.isDone }.map {
      ([$0.sentence.asSentence] + $0.linesToPaste).joined(separator: "\n")
    }
    layout["undone"][text: "label"] = undone.joined(separator: "\n\n")
    layout["undone"].isVisible = !undone.isEmpty
    for shortcut in Shortcut.allCases { layout["\(shortcut)"][text: "label"] = translated("None") }
    for case .key(let shortcut, let key) in facts {
      layout["\(shortcut)"][text: "label"] = key.description
    }
  }
}

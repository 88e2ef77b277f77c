import DuskBus
import DuskCore
import Linux

/// The picker for the session, the line on what decides, and for how long.
final class StylePage {
  static let style = """
    .mode-card { padding: 6px; border-radius: 14px; background: none; font-weight: normal; }
    .mode-card:checked { font-weight: bold; }
    .preview { min-height: 66px; border-radius: 9px; margin: 3px; box-shadow: 0 0 0 1px alpha(currentColor, .15); }
    .mode-card:checked .preview { box-shadow: 0 0 0 2px @card_bg_color, 0 0 0 5px @accent_bg_color; }
    .preview.light { background: linear-gradient(135deg, #99c1f1, #dcebfb); }
    .preview.dark { background: linear-gradient(135deg, #1c2b55, #4a3270); }
    .preview.follow { background: linear-gradient(90deg, #99c1f1, #bcd6f6 50%, #332e62 50%, #4a3270); }
    .preview > box { margin: 14px 16px; border-radius: 5px; box-shadow: 0 1px 3px alpha(black, .35); }
    .preview > box { background-image: linear-gradient(alpha(gray, .25) 10px, transparent 10px); }
    .preview.light > box { background-color: #fafafa; }
    .preview.dark > box { background-color: #2a2a2e; }
    .preview.follow > box {
      background-image: linear-gradient(alpha(gray, .25) 10px, transparent 10px), linear-gradient(90deg, #fafafa 50%, #2a2a2e 50%);
    }

    """

  private let layout = Rows.page([
    Rows.group("group", "", [pickerDescription]),
    Rows.group(
      "durations", "",
      [
        Rows.buttons("hour", "", "", ["hour": translated("For an Hour")]),
        Rows.buttons("morning", "", "", ["morning": translated("Until Morning")]),
      ]),
  ])
  private static let pickerDescription = """
      <child><object class="GtkBox">
        <property name="orientation">vertical</property>
        <style><class name="card"/></style>
        <child><object class="GtkBox" id="cards">
          <property name="homogeneous">true</property>
          <property name="margin-top">12</property>
          <property name="margin-start">12</property>
          <property name="margin-end">12</property>
          \(ModePicker.buttons(card))
        </object></child>
        <child><object class="GtkLabel" id="explanation">
          <property name="wrap">true</property>
          <property name="justify">center</property>
          <property name="margin-top">6</property>
          <property name="margin-bottom">14</property>
          <style><class name="dim-label"/></style>
        </object></child>
      </object></child>
    """
  private static let subject = translated("All apps")
  private var picker: ModePicker?
  private var state: State?
  private var hasSchedule = false

  /// `morning` gives the time at which the next one begins.
  init(morning: @escaping () -> UnixTime, send: @escaping (Request) -> Void) {
    picker = ModePicker(in: layout) { [unowned self] mode in
      send(hasSchedule && mode != .follow ? .set(mode, until: nil) : .set(mode, for: nil))
    }
    picker?.label(for: Self.subject)
    for (id, end) in [("hour", { WallClock.now + 3600 }), ("morning", morning)] {
      layout[id].on("clicked") { [unowned self] in
        if let state { send(.set(Mode(state.scheme), until: end())) }
      }
    }
  }

  var widget: Object { layout["page"] }

  func show(_ state: State?, hasSchedule: Bool) {
    (self.state, self.hasSchedule) = (state, hasSchedule)
    layout["page"][flag: "sensitive"] = state != nil
    let hint =
      hasSchedule && state?.mode == .follow
      ? "\n" + translated("Light or Dark lasts until the next switch") : ""
    layout["explanation"][text: "label"] =
      (state?.explanation ?? translated("duskd is not running")) + hint
    let following =
      hasSchedule
      ? (state?.mode == .follow ? translated("Follow Schedule") : translated("Resume Schedule"))
      : Mode.follow.label
    layout["follow-title"][text: "label"] = following
    layout["follow"].setAccessibleLabel("\(Self.subject): \(following)")
    guard let state else { return }
    picker?.show(state.mode)
    layout["durations"].isVisible = state.mode != .follow
    let isDark = state.scheme == .dark
    layout["hour-row"][text: "title"] =
      isDark ? translated("Stay dark for a while") : translated("Stay light for a while")
    layout["morning-row"][text: "title"] =
      isDark ? translated("Stay dark overnight") : translated("Stay light overnight")
  }

  private static func card(for mode: Mode) -> String {
    """
    <style><class name="mode-card"/></style>
    <child><object class="GtkBox">
      <property name="orientation">vertical</property>
      <property name="spacing">8</property>
      <child><object class="GtkBox">
        <style><class name="preview"/><class name="\(mode.rawValue)"/></style>
        <child><object class="GtkBox"><property name="hexpand">true</property></object></child>
      </object></child>
      <child><object class="GtkLabel" id="\(mode.rawValue)-title">
        <property name="label">\(mode.label.asMarkup)</property>
        <property name="wrap">true</property>
        <property name="justify">center</property>
      </object></child>
    </object></child>
    """
  }
}

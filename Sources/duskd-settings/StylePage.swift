import DuskBus
import DuskCore
import DuskFiles
import Linux

/// The one choice for the session, the line on what decides, and for how long.
final class StylePage {
  static let style = """
    .mode-card { padding: 6px; border-radius: 14px; background: none; font-weight: normal; }
    .mode-card:checked { font-weight: bold; }
    .preview { min-height: 66px; border-radius: 9px; margin: 3px; box-shadow: 0 0 0 1px alpha(currentColor, .15); }
    .mode-card:checked .preview { box-shadow: 0 0 0 2px @card_bg_color, 0 0 0 5px @accent_bg_color; }
    .preview.light { background: linear-gradient(135deg, #99c1f1, #dcebfb); }
    .preview.dark { background: linear-gradient(135deg, #1c2b55, #4a3270); }
    .preview.follow { background: linear-gradient(90deg, #99c1f1, #bcd6f6 50%, #332e62 50%, #4a3270); }
    .preview.schedule { background: linear-gradient(#1c2b55, #813d9c 55%, #ffa348); }
    .preview > box { margin: 14px 12px; border-radius: 5px; box-shadow: 0 1px 3px alpha(black, .35); }
    .preview > box { background-image: linear-gradient(alpha(gray, .25) 10px, transparent 10px); }
    .preview.light > box { background-color: #fafafa; }
    .preview.dark > box { background-color: #2a2a2e; }
    .preview.follow > box, .preview.schedule > box {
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
          \((Mode.pickerOrder.map { card($0.rawValue, $0.label) } + [card("schedule", "")]).joined())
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
  private let environment: Environment
  private var picker: ModePicker?
  private var state: State?

  /// `choose` gets the mode that was picked, and the schedule if that has to change with it.
  init(
    environment: Environment, send: @escaping (Request) -> Void,
    choose: @escaping (Mode, Configuration.ScheduleMode?) -> Void
  ) {
    self.environment = environment
    picker = ModePicker(in: layout, more: ["schedule"]) { [unowned self] id in
      let isOn = configuration.scheduleMode != .off
      choose(
        Mode(rawValue: id) ?? .follow,
        id == "schedule" && !isOn ? .sun : id == "follow" && isOn ? .off : nil)
    }
    picker?.label(for: Self.subject)
    for (id, end) in [
      ("hour", { WallClock.now + 3600 }), ("morning", { [unowned self] in nextMorning }),
    ] {
      layout[id].on("clicked") { [unowned self] in
        if let state { send(.set(Mode(state.scheme), until: end())) }
      }
    }
  }

  var widget: Object { layout["page"] }
  private var configuration: Configuration {
    ConfigurationReport(environment.folders).configuration
  }

  func show(_ state: State?) {
    self.state = state
    layout["page"][flag: "sensitive"] = state != nil
    let configuration = configuration
    let hasSchedule = configuration.scheduleMode != .off
    let lines =
      [state?.explanation ?? translated("duskd is not running")]
      + (configuration.scheduleMode == .sun ? [configuration.today(in: environment)] : [])
      + (hasSchedule ? [translated("A click on Light or Dark lasts until the next switch")] : [])
    layout["explanation"][text: "label"] = lines.joined(separator: "\n")
    let title = (hasSchedule ? configuration.scheduleMode : .sun).label
    layout["schedule-title"][text: "label"] = title
    layout["schedule"].setAccessibleLabel("\(Self.subject): \(title)")
    guard let state else { return }
    picker?.show(state.mode == .follow && hasSchedule ? "schedule" : state.mode.rawValue)
    layout["durations"].isVisible = state.mode != .follow
    let isDark = state.scheme == .dark
    layout["hour-row"][text: "title"] =
      isDark ? translated("Stay dark for a while") : translated("Stay light for a while")
    layout["morning-row"][text: "title"] =
      isDark ? translated("Stay dark overnight") : translated("Stay light overnight")
  }

  /// When the schedule next turns light; without one, at the time that a fixed one would.
  private var nextMorning: UnixTime {
    let configuration = configuration
    let fixed = Schedule(
      .fixed(lightAt: configuration.lightAt, darkAt: configuration.darkAt), in: Zone.local)
    let own = try? configuration.schedule(in: environment)
    let days = WallClock.now + 1..<WallClock.now + 2 * Zone.day
    return [own, fixed].flatMap { $0?.transitions(in: days) ?? [] }.first { $0.scheme == .light }?
      .time ?? days.upperBound
  }

  private static func card(_ id: String, _ title: String) -> String {
    ModePicker.button(
      id,
      """
      <style><class name="mode-card"/></style>
      <child><object class="GtkBox">
        <property name="orientation">vertical</property>
        <property name="spacing">8</property>
        <child><object class="GtkBox">
          <style><class name="preview"/><class name="\(id)"/></style>
          <child><object class="GtkBox"><property name="hexpand">true</property></object></child>
        </object></child>
        <child><object class="GtkLabel" id="\(id)-title">
          <property name="label">\(title.asMarkup)</property>
          <property name="wrap">true</property>
          <property name="justify">center</property>
        </object></child>
      </object></child>
      """)
  }
}

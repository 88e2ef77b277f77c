import DuskBus
import DuskCore
import DuskFiles
import Linux

/// The automatic switches.
final class ScheduleRows {
  private static let modes = Configuration.ScheduleMode.allCases
  private static let locations = Configuration.Location.allCases
  private static let entries = ["latitude", "longitude", "light-at", "dark-at"]
  private static let offsets = ["sunrise-offset", "sunset-offset"]

  var status: DaemonStatus? { didSet { if status != oldValue { form.show() } } }

  private let form: ConfigurationForm
  private let environment: Environment

  init(
    environment: Environment, loop: EventLoop, onFailure: @escaping (String) -> Void,
    onSchedule: @escaping () -> Void
  ) {
    self.environment = environment
    form = ConfigurationForm(
      ScheduleLayout.groups, environment: environment, loop: loop, onFailure: onFailure)
    form.onShow = { [unowned self] in show(after: $0) }
    form.show()
    form.bind("mode", "notify::selected") {
      if $0[index: "selected"] > 0 { loop.later(onSchedule) }
      return [("mode", Self.modes[$0[index: "selected"]].rawValue)]
    }
    form.bind("location", "notify::selected") { [unowned self] in
      locationChanges(for: $0[index: "selected"])
    }
    form.bind("dark-on-battery", "notify::active") {
      [("dark-on-battery", "\($0[flag: "active"])")]
    }
    for key in Self.offsets + ["wait-for-idle"] {
      form.bind(key, "value-changed") { [unowned self] in
        // The button rounds what the file has as soon as it loses the focus.
        let (new, stored) = (
          $0[number: "value"], configuration.value(of: key).flatMap(Double.init) ?? 0
        )
        return abs(new - stored) <= 0.5 ? [] : [(key, "\(Int(new))")]
      }
    }
    for key in Self.entries {
      let changes = { [unowned self] (_: Object) -> ConfigurationEditor.Changes in
        let typed = layout[key][text: "text"]
        return typed == configuration.value(of: key) ?? "" ? [] : [(key, typed)]
      }
      form.bind(key, "entry-activated", changes)
      form.bind(key + "-focus", "leave", changes)
    }
  }

  var widget: Object { layout["page"] }
  private var layout: Layout { form.layout }
  private var configuration: Configuration { form.configuration }

  private func locationChanges(for index: Int) -> ConfigurationEditor.Changes {
    guard index == Self.locations.count else {
      return [("location", Self.locations[index].rawValue), ("latitude", nil), ("longitude", nil)]
    }
    // They start from the place in use, to about a kilometre.
    func rounded(_ degrees: Double?) -> String { "\(((degrees ?? 0) * 100).rounded() / 100)" }
    return [("latitude", rounded(place?.latitude)), ("longitude", rounded(place?.longitude))]
  }

  private var schedule: Schedule? { try? configuration.schedule(in: environment) }

  private var place: Place? {
    if case .sun(let place, _, _) = schedule?.rule { place } else { nil }
  }

  private func show(after former: Configuration?) {
    let followsSun = configuration.scheduleMode == .sun
    layout["mode"][index: "selected"] = Self.modes.firstIndex(of: configuration.scheduleMode) ?? 0
    layout["mode"][text: "subtitle"] =
      status?.nightLight == .unknown ? translated("This desktop has no night light") : ""
    let location =
      configuration.place == nil ? Self.locations.firstIndex(of: configuration.location) : nil
    layout["location"][index: "selected"] = location ?? Self.locations.count
    layout["location"].isVisible = followsSun
    for key in Self.offsets {
      layout[key][number: "value"] = configuration.value(of: key).flatMap(Double.init) ?? 0
      layout[key + "-row"].isVisible = followsSun
    }
    for key in Self.entries {
      let isCoordinate = key.hasSuffix("itude")
      layout[key].isVisible =
        isCoordinate ? followsSun && location == nil : configuration.scheduleMode == .fixed
      let stored = configuration.value(of: key) ?? ""
      // What the user is in the middle of typing is not taken away by another key's change.
      let isBeingTyped =
        layout[key + "-focus"][flag: "contains-focus"] && former != nil
        && stored == former?.value(of: key)
      if !isBeingTyped { layout[key][text: "text"] = stored }
    }
    layout["wait-for-idle"][number: "value"] = configuration.waitForIdle
    layout["dark-on-battery"][flag: "active"] = configuration.isDarkOnBattery
    layout["dark-on-battery-row"][text: "subtitle"] =
      status?.battery == .unknown ? translated("This needs UPower, which is not running") : ""
  }
}

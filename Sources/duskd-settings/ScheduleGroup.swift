import CAdwaita
import DuskBus
import DuskConfig
import DuskCore
import Posix
import XDG

/// The schedule and desktop sync, bound to duskd.conf.
final class ScheduleGroup {
  private static let modes = Configuration.ScheduleMode.allCases
  private static let locations = Configuration.Location.allCases
  private static let entries = ["latitude", "longitude", "light-at", "dark-at"]
  private static let offsets = ["sunrise-offset", "sunset-offset"]

  var sync: DaemonStatus.Sync? { didSet { if sync != oldValue { show() } } }

  private let layout = Layout(ScheduleLayout.description)
  private let environment: Environment
  private let folders: Folders
  private let onFailure: (String) -> Void
  private var configuration = Configuration()
  private var watcher: PathWatcher?
  private var isShowing = false

  init(environment: Environment, loop: EventLoop, onFailure: @escaping (String) -> Void) {
    self.environment = environment
    folders = Folders(environment)
    self.onFailure = onFailure
    watcher = try? PathWatcher(folders.configurationFiles + [folders.enabledMarker], on: loop) {
      [unowned self] in show()
    }
    show()
    bind("mode", "notify::selected") { [("mode", Self.modes[$0[index: "selected"]].rawValue)] }
    bind("location", "notify::selected") { [unowned self] in
      locationChanges(for: $0[index: "selected"])
    }
    bind("sync", "notify::active") { [folders] control in
      let isOn = control[flag: "active"]
      // Unlike `true`, this ends with `duskctl disable`.
      return [("sync", isOn && Files.exists(folders.enabledMarker) ? "auto" : "\(isOn)")]
    }
    for key in Self.offsets {
      bind(key, "value-changed") { [(key, "\(Int($0[number: "value"]))")] }
    }
    for key in Self.entries {
      let changes = { [unowned self] (_: Object) -> ConfigurationEditor.Changes in
        let typed = layout[key][text: "text"]
        return typed == configuration.text(of: key) ?? "" ? [] : [(key, typed)]
      }
      bind(key, "entry-activated", changes)
      bind(key + "-focus", "leave", changes)
    }
  }

  var widget: Object { layout["group"] }

  private func bind(
    _ id: String, _ signal: String, _ changes: @escaping (Object) -> ConfigurationEditor.Changes
  ) {
    layout[id].on(signal) { [unowned self] in
      guard !isShowing, case let changes = changes(layout[id]), !changes.isEmpty else { return }
      do {
        try ConfigurationEditor(folders).apply(changes)
      } catch {
        onFailure("\(error)")
      }
      show(keepingTypedText: false)
    }
  }

  private func locationChanges(for index: Int) -> ConfigurationEditor.Changes {
    guard index == Self.locations.count else {
      return [("location", Self.locations[index].rawValue), ("latitude", nil), ("longitude", nil)]
    }
    // They start from the place in use, to about a kilometre.
    func rounded(_ degrees: Double?) -> String { "\(((degrees ?? 0) * 100).rounded() / 100)" }
    return [("latitude", rounded(place?.latitude)), ("longitude", rounded(place?.longitude))]
  }

  private var schedule: Schedule? {
    try? configuration.schedule(
      located: Place(cached: Files.text(folders.placeCache)), environment: environment)
  }

  private var place: Place? {
    if case .sun(let place, _, _) = schedule?.rule { place } else { nil }
  }

  private func show(keepingTypedText: Bool = true) {
    isShowing = true
    defer { isShowing = false }
    let former = configuration
    configuration = ConfigurationReport(folders).configuration
    let obstacle = ConfigurationEditor(folders).obstacle
    widget[text: "description"] = obstacle?.asMarkup ?? ""
    widget[flag: "sensitive"] = obstacle == nil

    let followsSun = configuration.scheduleMode == .sun
    layout["mode"][index: "selected"] = Self.modes.firstIndex(of: configuration.scheduleMode) ?? 0
    layout["mode"][text: "subtitle"] = followsSun ? today : ""
    let location =
      configuration.place == nil ? Self.locations.firstIndex(of: configuration.location) : nil
    layout["location"][index: "selected"] = location ?? Self.locations.count
    layout["location"][text: "subtitle"] = location == nil ? "" : place.map(Self.text(of:)) ?? ""
    layout["location"].isVisible = followsSun
    for key in Self.offsets {
      layout[key][number: "value"] = configuration.text(of: key).flatMap(Double.init) ?? 0
      layout[key + "-row"].isVisible = followsSun
    }
    for key in Self.entries {
      let isCoordinate = key.hasSuffix("itude")
      layout[key].isVisible =
        isCoordinate ? followsSun && location == nil : configuration.scheduleMode == .fixed
      let stored = configuration.text(of: key) ?? ""
      // What the user is in the middle of typing is not taken away by another key's change.
      let isBeingTyped =
        layout[key + "-focus"][flag: "contains-focus"] && keepingTypedText
        && stored == former.text(of: key)
      if !isBeingTyped { layout[key][text: "text"] = stored }
    }
    layout["sync"][flag: "active"] =
      configuration.syncsDesktop ?? Files.exists(folders.enabledMarker)
    layout["sync-row"][text: "subtitle"] =
      switch sync {
      case .unsupported: "duskd cannot set this desktop"
      case .automatic: "Paused, since the desktop switches by itself"
      case .on, .off, nil: "Its own light and dark setting follows the style above"
      }
  }

  private var today: String {
    guard let schedule else { return "The time zone names no place; give coordinates" }
    let midnight = WallClock.now - (WallClock.now + WallClock.offset(at: WallClock.now)) % Zone.day
    let switches = schedule.transitions(in: midnight..<midnight + Zone.day)
      .map { "\($0.scheme.rawValue) at \(WallClock.format($0.time, "%R"))" }
    let allDay = "\(schedule.scheduled(at: midnight).scheme.rawValue) all day"
    return "Today: " + (switches.isEmpty ? allDay : switches.joined(separator: ", "))
  }

  private static func text(of place: Place) -> String {
    func degrees(_ value: Double, _ positive: String, _ negative: String) -> String {
      "\((abs(value) * 10).rounded() / 10)° \(value < 0 ? negative : positive)"
    }
    return "\(degrees(place.latitude, "N", "S")), \(degrees(place.longitude, "E", "W"))"
  }
}

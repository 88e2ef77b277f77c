import DuskCore
import DuskFiles
import Linux

extension Configuration.ScheduleMode {
  var label: String {
    switch self {
    case .off: translated("Off")
    case .sun: translated("Sunset to Sunrise")
    case .fixed: translated("Fixed Times")
    case .nightLight: translated("With the Night Light")
    }
  }
}

extension Configuration {
  /// The sun's switches, with the place.
  func today(in environment: Environment) -> String {
    guard let schedule = try? schedule(in: environment), case .sun(let used, _, _) = schedule.rule
    else {
      return translated("Your time zone names no place: choose one below")
    }
    let midnight = WallClock.now - (WallClock.now + WallClock.offset(at: WallClock.now)) % Zone.day
    let switches = schedule.transitions(in: midnight..<midnight + Zone.day).map {
      let time = ["time": WallClock.format($0.time, "%R")]
      return $0.scheme == .dark
        ? translated("dark at {time}", time) : translated("light at {time}", time)
    }
    let allDay =
      schedule.scheduled(at: midnight).scheme == .dark
      ? translated("dark all day") : translated("light all day")
    let zone = LocalZone(environment)
    let values = [
      "place": (used == zone.place ? zone.city : nil) ?? used.label,
      "switches": switches.isEmpty ? allDay : switches.joined(separator: ", "),
    ]
    return translated("Today in {place}: {switches}", values)
  }
}

extension Place {
  var label: String {
    func size(_ value: Double) -> [String: String] {
      ["degrees": "\((abs(value) * 10).rounded() / 10)"]
    }
    let (north, east) = (size(latitude), size(longitude))
    return [
      latitude < 0
        ? translated("{degrees}° S", north) : translated("{degrees}° N", north),
      longitude < 0
        ? translated("{degrees}° W", east) : translated("{degrees}° E", east),
    ].joined(separator: ", ")
  }
}

import DuskCore
import DuskFiles
import Linux

extension Command {
  private static let date = Option(
    name: "date", valueName: "YYYY-MM-DD", help: "A day other than today")

  static let schedule = Command(
    name: "schedule", summary: "Print a day's switches, from the configuration alone",
    options: [date, .json],
    examples: ["duskctl schedule", "duskctl schedule --date 2027-06-21 --json"]
  ) { arguments in
    let zone = Zone.local
    let midnight = try parseDate(arguments[date] ?? WallClock.format(WallClock.now, "%F"))
    let day = zone.time(atClock: midnight)..<zone.time(atClock: midnight + Zone.day)
    let configuration = try accept(ConfigurationReport(.current))
    let schedule = try configuration.schedule(in: .current)
    let transitions = schedule?.transitions(in: day) ?? []
    let first = schedule?.scheduled(at: day.lowerBound).scheme.rawValue

    if arguments.has(.json) {
      let items = transitions.map {
        JSON.object([
          ("time", JSON.string(rfc3339($0.time))), ("scheme", JSON.string($0.scheme.rawValue)),
        ])
      }
      Terminal.print(
        JSON.object([
          ("date", JSON.string(WallClock.format(day.lowerBound, "%F"))),
          ("mode", JSON.string(configuration.scheduleMode.rawValue)),
          ("initial", first.map(JSON.string) ?? "null"), ("transitions", JSON.array(items)),
        ]))
    } else if let first {
      let rows = transitions.map {
        "\(WallClock.format($0.time, "%F %T %Z"))  \($0.scheme.rawValue)"
      }
      Terminal.print(rows.isEmpty ? ["\(first) all day"] : rows)
    } else if configuration.scheduleMode == .nightLight {
      Log.warning(
        "the schedule follows the desktop's night light, whose times are in the desktop's settings")
    } else {
      Log.warning(
        "the schedule is off; set mode under [schedule] in \(Folders.current.configurationFiles[0])"
      )
    }
  }

  private static func parseDate(_ text: String) throws(UsageError) -> Int {
    let numbers = text.parts("-", keepingEmpty: true).map { Int32($0) ?? 0 }
    guard numbers.count == 3,
      let midnight = WallClock.midnight(year: numbers[0], month: numbers[1], day: numbers[2])
    else { throw UsageError("\(text.quoted) is not a date; use YYYY-MM-DD, from 1970 on") }
    return midnight
  }

  private static func rfc3339(_ time: UnixTime) -> String {
    let text = WallClock.format(time, "%FT%T%z")
    return "\(text.dropLast(2)):\(text.suffix(2))"
  }
}

import DuskFiles
import Linux

/// The widgets of `ScheduleRows`. A control's id is the key of duskd.conf that it shows.
enum ScheduleLayout {
  static let groups = [
    Rows.group(
      "group", translated("Schedule"),
      [
        Rows.choice(
          "mode", translated("Turn Dark"),
          Configuration.ScheduleMode.allCases.map(\.label)),
        Rows.choice(
          "location", translated("Place"),
          [translated("Time Zone"), translated("Location Services"), translated("Coordinates")]),
        Rows.entry("latitude", translated("Latitude")),
        Rows.entry("longitude", translated("Longitude")),
        Rows.number(
          "sunrise-offset", translated("Shift Sunrise"), translated("Minutes later"), in: -720...720
        ),
        Rows.number(
          "sunset-offset", translated("Shift Sunset"), translated("Minutes later"), in: -720...720),
        Rows.entry("light-at", translated("Light From")),
        Rows.entry("dark-at", translated("Dark From")),
      ]),
    Rows.group(
      "moments", "",
      [
        Rows.toggle("dark-on-battery", translated("Dark on Battery")),
        Rows.number(
          "wait-for-idle", translated("Wait for a Pause"),
          translated("Seconds without input before an automatic switch"),
          in: 0...600),
      ]),
  ]
}

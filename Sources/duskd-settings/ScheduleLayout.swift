/// The widgets of `SchedulePage`. A control's id is the key of duskd.conf that it shows.
enum ScheduleLayout {
  static let groups = [
    Rows.group(
      "group", "Schedule",
      [
        Rows.choice(
          "mode", "Turn Dark", ["Off", "Sunset to Sunrise", "Fixed Times", "With the Night Light"]),
        Rows.choice("location", "Place", ["Time Zone", "Location Services", "Coordinates"]),
        Rows.entry("latitude", "Latitude"), Rows.entry("longitude", "Longitude"),
        Rows.number("sunrise-offset", "Shift Sunrise", "Minutes later", in: -720...720),
        Rows.number("sunset-offset", "Shift Sunset", "Minutes later", in: -720...720),
        Rows.entry("light-at", "Light From"), Rows.entry("dark-at", "Dark From"),
      ]),
    Rows.group(
      "moments", "",
      [
        Rows.toggle("dark-on-battery", "Dark on Battery"),
        Rows.number(
          "wait-for-idle", "Wait for a Pause", "Seconds without input before an automatic switch",
          in: 0...600),
      ]),
  ]
}

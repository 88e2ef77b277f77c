import DuskCore
import Linux

/// One key of duskd.conf. The table of them drives parsing, suggestions and printing.
struct ConfigurationKey: Sendable {
  /// It may stand any number of times, each with a name, and its keys concern the last link.
  static let linkSection = "link"

  let section: String
  let name: String
  let read: @Sendable (TypedValue, inout Configuration) throws -> Void
  /// What `read` takes back. Nil for a key that is not set and has no default.
  let text: @Sendable (Configuration) -> String?

  private init(
    _ section: String, _ name: String,
    read: @escaping @Sendable (TypedValue, inout Configuration) throws -> Void,
    text: @escaping @Sendable (Configuration) -> String?
  ) {
    self.section = section
    self.name = name
    self.read = read
    self.text = text
  }

  /// As in `schedule.mode`. A link has a key of the same name as another section's.
  var fullName: String { "\(section).\(name)" }

  static let all = ofSession + ofLooks + ofTerminals + ofKeys + ofHooksAndLinks

  private static let ofLooks = [
    Role.colors, .gtkTheme, .iconTheme, .frameTheme, .panelTheme, .cursorTheme, .globalTheme,
    .wallpaper,
  ].flatMap { role in
    [Scheme.light, .dark].map { side in
      ConfigurationKey(
        "desktop", "\(side.rawValue)-\(role.rawValue)",
        read: { typed, configuration in
          let value =
            role == .wallpaper && !typed.text.isEmpty ? try typed.path() : try typed.name()
          configuration.looks[side, default: [:]][role] = value
          if configuration.looks[side] == [:] { configuration.looks[side] = nil }
        }, text: { $0.looks[side]?[role].map(quoted) })
    }
  }

  private static let ofTerminals =
    [
      ConfigurationKey(
        "terminals", "follow", read: { $1.terminals.follows = try $0.truth() },
        text: { "\($0.terminals.follows)" })
    ]
    + [Scheme.light, .dark].map { side in
      ConfigurationKey(
        "terminals", "\(side.rawValue)-palette",
        read: { $1.terminals.palettes[side] = try $0.palette() },
        text: {
          switch $0.terminals.palettes[side] {
          case .standard, nil: "default"
          case .own: "own"
          case .listed(let palette): quoted(palette.colors.map(\.hex).joined(separator: " "))
          }
        })
    }

  private static let ofKeys = Shortcut.allCases.map { shortcut in
    ConfigurationKey(
      "keys", shortcut.rawValue, read: { $1.keys[shortcut] = try $0.chords() },
      text: { $0.keys[shortcut].map { $0.first?.description ?? "none" } ?? "auto" })
  }

  private static let ofSession: [ConfigurationKey] = [
    .init(
      "general", "no-preference", read: { $1.noPreference = try $0.scheme() },
      text: { $0.noPreference.rawValue }),
    .init(
      "schedule", "mode", read: { $1.scheduleMode = try $0.choice() },
      text: { $0.scheduleMode.rawValue }),
    .init(
      "schedule", "latitude",
      read: { $1.latitude = try $0.degrees(upTo: 90, positive: "n", negative: "s") },
      text: { $0.latitude.map(number) }),
    .init(
      "schedule", "longitude",
      read: { $1.longitude = try $0.degrees(upTo: 180, positive: "e", negative: "w") },
      text: { $0.longitude.map(number) }),
    .init(
      "schedule", "location", read: { $1.location = try $0.choice() },
      text: { $0.location.rawValue }),
    .init(
      "schedule", "sunrise-offset", read: { $1.sunriseOffset = try $0.minutes() },
      text: { "\($0.sunriseOffset)" }),
    .init(
      "schedule", "sunset-offset", read: { $1.sunsetOffset = try $0.minutes() },
      text: { "\($0.sunsetOffset)" }),
    .init(
      "schedule", "light-at", read: { $1.lightAt = try $0.timeOfDay() }, text: { time($0.lightAt) }),
    .init(
      "schedule", "dark-at", read: { $1.darkAt = try $0.timeOfDay() }, text: { time($0.darkAt) }),
    .init(
      "schedule", "wait-for-idle", read: { $1.waitForIdle = try $0.pause() },
      text: { number($0.waitForIdle) }),
    .init(
      "schedule", "dark-on-battery", read: { $1.isDarkOnBattery = try $0.truth() },
      text: { "\($0.isDarkOnBattery)" }),
    .init(
      "desktop", "sync", read: { $1.syncsDesktop = try $0.truthOrAuto() },
      text: { $0.syncsDesktop.map { "\($0)" } ?? "auto" }),
  ]

  private static let ofHooksAndLinks: [ConfigurationKey] = [
    .init(
      "hooks", "timeout", read: { $1.hookTimeout = try $0.seconds() },
      text: { number($0.hookTimeout) }),
    .init(
      "hooks", "darkman", read: { $1.runsDarkmanScripts = try $0.truth() },
      text: { "\($0.runsDarkmanScripts)" }),
    .init(
      linkSection, "path", read: { $1.lastLink.path = try $0.path() },
      text: { quoted($0.lastLink.path) }),
    .init(
      linkSection, "light", read: { $1.lastLink.light = try $0.path() },
      text: { quoted($0.lastLink.light) }),
    .init(
      linkSection, "dark", read: { $1.lastLink.dark = try $0.path() },
      text: { quoted($0.lastLink.dark) }),
    .init(
      linkSection, "app", read: { $1.lastLink.app = try AppID($0.word) },
      text: { $0.lastLink.app?.description }),
  ]

  /// In the table's order.
  static var sections: [String] { all.map(\.section).withoutRepeats }

  static func all(in section: String) -> [ConfigurationKey] { all.filter { $0.section == section } }

  private static func time(_ seconds: Int) -> String {
    let fields = [seconds / 3600, seconds / 60 % 60] + (seconds % 60 == 0 ? [] : [seconds % 60])
    return fields.map { $0 < 10 ? "0\($0)" : "\($0)" }.joined(separator: ":")
  }

  private static func number(_ value: Double) -> String {
    // Swift prints a small number with an exponent, which is not read.
    guard let (digits, exponent) = "\(abs(value))".cut(at: "e"), let power = Int(exponent),
      power < 0
    else {
      return "\(value)".before(suffix: ".0") ?? "\(value)"
    }
    return (value < 0 ? "-0." : "0.") + String(repeating: "0", count: -power - 1)
      + digits.escaping([".": ""])
  }

  private static func quoted(_ text: String) -> String {
    guard text != text.trimmed || text.utf8.contains(where: "#;".utf8.contains) else { return text }
    return text.utf8.contains(UInt8(ascii: "\"")) ? "'\(text)'" : "\"\(text)\""
  }
}

extension Configuration {
  /// The lines of a file that means the same.
  package var lines: [String] {
    var blocks = ConfigurationKey.sections.filter { $0 != ConfigurationKey.linkSection }
      .map { ["[\($0)]"] + assignments(in: $0) }
    for link in links {
      var single = self
      single.links = [link]
      blocks.append(["[link \(link.name)]"] + single.assignments(in: ConfigurationKey.linkSection))
    }
    return Array(blocks.joined(separator: [""]))
  }

  /// Each with its section, as in `schedule.mode`. Links have none that names one value.
  package static var keyNames: [String] {
    ConfigurationKey.all.filter { $0.section != ConfigurationKey.linkSection }.map(\.fullName)
  }

  /// What `duskctl check` prints for that key, without quotes.
  package func value(of key: String) -> String? {
    ConfigurationKey.all.first { $0.name == key }?.text(self).flatMap {
      try? TypedValue($0, home: "").text
    }
  }

  private func assignments(in section: String) -> [String] {
    ConfigurationKey.all(in: section).compactMap { key in
      key.text(self).map { "\(key.name) = \($0)" }
    }
  }

  fileprivate var lastLink: AdaptiveLink {
    get { links[links.count - 1] }
    set { links[links.count - 1] = newValue }
  }
}

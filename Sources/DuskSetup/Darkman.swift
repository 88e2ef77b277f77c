import DuskFiles
import Linux

/// Another daemon that switches at sunset, and would fight duskd.
struct Darkman {
  let setup: Setup

  /// With the commands that carry its settings over, unless duskd has been given a schedule or its scripts.
  var facts: [SetupFact] {
    let folders = setup.environment.folders
    let settings = folders.allConfig.lazy.compactMap {
      try? Files.read($0 + "/darkman/config.yaml")
    }.first
    let isRunning = setup.session?.bus.hasOwner("nl.whynothugo.darkman") == true
    let ours = ConfigurationReport(folders).configuration
    let isCarriedOver = ours.scheduleMode != .off || ours.runsDarkmanScripts
    guard isRunning || settings != nil && !isCarriedOver else { return [] }
    let changes = isCarriedOver ? [] : Self.changes(for: settings ?? [])
    return [
      .darkman(
        lines: ["systemctl --user disable --now darkman"] + changes.map { "duskctl config " + $0 })
    ]
  }

  /// Its file is flat YAML. Only numbers go from it into a command.
  static func changes(for settings: [UInt8]) -> [String] {
    func value(_ key: String) -> String? {
      lines(of: settings).compactMap { $0.cut(at: ":") }.last { $0.before.trimmed == key }?
        .after.words.first?.escaping(["\"": "", "'": ""])
    }
    var place = value("usegeoclue") == "true" ? ["schedule.location geoclue"] : []
    if let latitude = value("lat").flatMap(Double.init),
      let longitude = value("lng").flatMap(Double.init)
    {
      place = ["schedule.latitude \(latitude)", "schedule.longitude \(longitude)"]
    }
    return place + ["schedule.mode sun", "hooks.darkman true"]
  }
}

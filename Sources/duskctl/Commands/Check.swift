import DuskCommandLine
import DuskConfig
import DuskCore
import Posix
import Text
import XDG

extension Command {
  static let check = Command(
    name: "check", summary: "Validate a configuration, and print what was understood",
    operands: [Operand(name: "FILE", candidates: .files, count: .optional)],
    examples: ["duskctl check", "duskctl check draft.conf"]
  ) { arguments in
    let folders = Folders.current
    let report =
      arguments.operands.first.map { ConfigurationReport(path: $0, home: folders.home) }
      ?? ConfigurationReport(folders)
    if arguments.operands.isEmpty {
      Log.warning(
        report.path.map { "reading \($0)" }
          ?? "there is no \(folders.configurationFiles[0]); these are the defaults")
    }
    let configuration = try accept(report)
    do {
      _ = try configuration.schedule(located: nil, environment: .current)
    } catch {
      if !configuration.usesGeoClue { Log.warning("\(error)") }
    }
    Terminal.print(text(of: configuration))
  }

  /// Prints the warnings, and fails on the errors.
  static func accept(_ report: ConfigurationReport) throws -> Configuration {
    report.warnings.forEach(Log.warning)
    report.errors.forEach(Log.error)
    guard report.errors.isEmpty else { throw Exit(status: 1) }
    return report.configuration
  }

  /// Itself a valid configuration.
  private static func text(of configuration: Configuration) -> [String] {
    func time(_ seconds: Int) -> String {
      let fields = [seconds / 3600, seconds / 60 % 60] + (seconds % 60 == 0 ? [] : [seconds % 60])
      return fields.map { $0 < 10 ? "0\($0)" : "\($0)" }.joined(separator: ":")
    }
    func number(_ value: Double) -> String { "\(value)".before(suffix: ".0") ?? "\(value)" }
    func path(_ text: String) -> String {
      text.utf8.contains(where: "#;".utf8.contains) ? "\"\(text)\"" : text
    }

    var lines = ["[general]", "no-preference = \(configuration.noPreference.rawValue)"]
    lines += ["", "[schedule]", "mode = \(configuration.scheduleMode.rawValue)"]
    if let place = configuration.place {
      lines += ["latitude = \(number(place.latitude))", "longitude = \(number(place.longitude))"]
    }
    lines += [
      "location = \(configuration.location.rawValue)",
      "sunrise-offset = \(configuration.sunriseOffset)",
      "sunset-offset = \(configuration.sunsetOffset)",
      "light-at = \(time(configuration.lightAt))", "dark-at = \(time(configuration.darkAt))",
      "", "[hooks]", "timeout = \(number(configuration.hookTimeout))",
      "darkman = \(configuration.runsDarkmanScripts)",
    ]
    for link in configuration.links {
      lines += ["", "[link \(link.name)]", "path = \(path(link.path))"]
      lines += ["light = \(path(link.light))", "dark = \(path(link.dark))"]
      if let app = link.app { lines.append("app = \(app)") }
    }
    return lines
  }
}

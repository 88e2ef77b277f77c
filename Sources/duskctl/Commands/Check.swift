import DuskFiles
import Linux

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
    warnOfNoPlace(in: configuration)
    Terminal.print(configuration.lines)
  }

  static func warnOfNoPlace(in configuration: Configuration) {
    do { _ = try configuration.schedule(in: .current) } catch {
      if !configuration.usesGeoClue { Log.warning("\(error)") }
    }
  }

  /// Prints the warnings, and fails on the errors.
  static func accept(_ report: ConfigurationReport) throws -> Configuration {
    report.warnings.forEach(Log.warning)
    report.errors.forEach(Log.error)
    guard report.errors.isEmpty else { throw Exit(status: 1) }
    return report.configuration
  }
}

import DBus
import DuskApps
import DuskBus
import DuskCore
import Linux

extension Command {
  private static let allInstalled = Option(name: "all", help: "Every installed app too")

  static let apps = Command(
    name: "apps", summary: "List the apps that are running or have an override",
    details:
      "The last column says whether a change shows: live, inverted, partial, own-theme, unknown, restart, "
      + "unreachable or stopped. Advice follows on standard error.",
    options: [allInstalled, .json], examples: ["duskctl apps", "duskctl apps --all --json"]
  ) { arguments in
    let bus = try Connection.sessionBus()
    let session = try bus.state(of: nil)
    let aliases = bus.aliases
    let modes = aliases.merging(try bus.overrides())
    let inversions = aliases.merging(try bus.inversions())
    let installed = InstalledApps(.current)
    let wanted = Set(modes.keys).union(inversions.keys).union(
      arguments.has(allInstalled)
        ? installed.paths.keys.filter(installed.isListed).map(aliases.main(of:)) : [])
    let running = try bus.runningApps(including: wanted)
    let verdicts = running.verdicts
    let rows = wanted.union(verdicts.keys).sorted().map { app in
      let mode = modes[app] ?? .follow
      return [
        "\(app)", installed.name(of: app) ?? "\(app)", mode.rawValue,
        (mode.scheme ?? session.scheme).rawValue,
        (verdicts[app]?.reach ?? .stopped).rawValue, verdicts[app]?.advice ?? "",
        (inversions[app] ?? .never).rawValue,
      ]
    }
    let keys = ["id", "name", "mode", "scheme", "reach", "advice", "inversion"]
    if arguments.has(.json) {
      Terminal.print(rows.map { JSON.object(Array(zip(keys, $0.map(JSON.string)))) })
    } else {
      let table = [keys.map { $0.uppercased() }] + rows
      Terminal.print(Columns.table(table.map { $0.dropLast(2).map(\.printable) }))
      // Not on standard output, where scripts expect a row for each app.
      for app in running where !app.verdict.advice.isEmpty {
        Log.warning("\(app.id): \(app.verdict.advice)")
      }
    }
  }
}

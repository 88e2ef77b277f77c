import DBus
import DuskApps
import DuskBus
import DuskCommandLine
import DuskCore
import Text

extension Command {
  private static let allInstalled = Option(name: "all", help: "Every installed app too")

  static let apps = Command(
    name: "apps", summary: "List the apps that are running or have an override",
    details:
      "The last column says whether a change shows: live, unknown, restart, unreachable or stopped.",
    options: [allInstalled, .json], examples: ["duskctl apps", "duskctl apps --all --json"]
  ) { arguments in
    let bus = try Connection.sessionBus()
    let session = try bus.state(of: nil)
    let aliases = bus.aliases
    let modes = aliases.merging(Request.overrides(in: try bus.ask(.list)))
    let installed = InstalledApps(.current)
    let wanted = Set(modes.keys).union(
      arguments.has(allInstalled)
        ? installed.paths.keys.filter(installed.isListed).map(aliases.main(of:)) : [])
    guard let running = bus.runningApps(including: wanted) else {
      throw InputError("duskd does not list running apps; after an upgrade, run: duskctl enable")
    }
    let reaches = Dictionary(running.map { ($0.id, $0.reach) }, uniquingKeysWith: min)
    let rows = wanted.union(reaches.keys).sorted().map { app in
      let mode = modes[app] ?? .follow
      return [
        "\(app)", installed.name(of: app) ?? "\(app)", mode.rawValue,
        (mode.scheme ?? session.scheme).rawValue,
        (reaches[app] ?? .stopped).rawValue,
      ]
    }
    let keys = ["id", "name", "mode", "scheme", "reach"]
    if arguments.has(.json) {
      Terminal.print(rows.map { JSON.object(Array(zip(keys, $0.map(JSON.string)))) })
    } else {
      Terminal.print(
        Columns.table([keys.map { $0.uppercased() }] + rows.map { $0.map(\.printable) }))
    }
  }
}

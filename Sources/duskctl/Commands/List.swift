import DBus
import DuskBus
import DuskCommandLine
import DuskCore
import DuskSetup
import Text

extension Command {
  static let list = Command(
    name: "list", summary: "List the apps that have an override or are wrapped",
    details: "With --json: one object, from id to mode, of the stored overrides only.",
    options: [.json], examples: ["duskctl list"]
  ) { arguments in
    let modes = Request.overrides(in: try Connection.sessionBus().ask(.list))
    if arguments.has(.json) {
      let members = modes.sorted { $0.key < $1.key }.map { ("\($0)", JSON.string($1.rawValue)) }
      return Terminal.print(JSON.object(members))
    }
    let wrapped = Set(Wrappers(.current).all.map(\.app))
    let rows = wrapped.union(modes.keys).sorted().map { app in
      ["\(app)", (modes[app] ?? .follow).rawValue] + (wrapped.contains(app) ? ["wrapped"] : [])
    }
    Terminal.print(Columns.table(rows))
  }
}

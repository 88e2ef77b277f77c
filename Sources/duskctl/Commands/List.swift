import DBus
import DuskBus
import DuskCore
import Linux

extension Command {
  static let list = Command(
    name: "list", summary: "List the apps that have an override",
    details: "With --json: one object, from id to mode.",
    options: [.json], examples: ["duskctl list"]
  ) { arguments in
    let modes = try Connection.sessionBus().overrides().sorted { $0.key < $1.key }
    if arguments.has(.json) {
      Terminal.print(JSON.object(modes.map { ("\($0)", JSON.string($1.rawValue)) }))
    } else {
      Terminal.print(Columns.table(modes.map { ["\($0)", $1.rawValue] }))
    }
  }
}

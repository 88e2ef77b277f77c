import DBus
import DuskBus

extension Command {
  static let toggle = Command(
    name: "toggle", summary: "Flip the scheme, and print the new one",
    details: "Toggling back leaves no override. Under a schedule, it lasts until the next switch.",
    options: [.app, .notify],
    examples: ["duskctl toggle", "duskctl toggle --focused", "duskctl toggle --app firefox"]
  ) { arguments in
    try arguments.notifyingOfErrors {
      let app = try arguments.app()
      let bus = try Connection.sessionBus()
      Terminal.print(try bus.ask(.toggle(app)).compactMap(\.string))
      advise(on: app, after: "toggle", isChoice: true, arguments, bus)
    }
  }

  static let advice = Command(name: Request.adviceCommand, summary: nil, options: [.app, .notify]) {
    arguments in
    advise(on: try arguments.app(), after: "toggle", isChoice: true, arguments, try .sessionBus())
  }
}

import DBus
import DuskBus

extension Command {
  static let get = Command(
    name: "get", summary: "Print the effective scheme: dark or light", options: [.app, .json],
    examples: ["duskctl get", "duskctl get --app firefox --json"]
  ) { arguments in
    let app = try arguments.app()
    let state = try Connection.sessionBus().state(of: app)
    Terminal.print(arguments.has(.json) ? JSON.state(state) : state.scheme.rawValue)
  }
}

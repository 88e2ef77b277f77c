import DBus
import DuskBus
import DuskCore
import Glibc
import Linux

extension Command {
  private static let waybar = Option(
    name: "waybar", help: "Print what a Waybar custom module takes")

  static let watch = Command(
    name: "watch", summary: "Print the scheme, and then each change",
    details: "With --json, a line for each change of the state. It outlives restarts of duskd.",
    options: [.app, .json, waybar],
    examples: ["duskctl watch | while read -r scheme; do echo \"now $scheme\"; done"]
  ) { arguments in
    let app = try arguments.app()
    if arguments.has(.json), arguments.has(waybar) {
      throw UsageError("--json and --waybar exclude each other")
    }
    func format(_ state: State) -> String {
      if arguments.has(.json) { return JSON.state(state) }
      return arguments.has(waybar) ? waybarLine(state) : state.scheme.rawValue
    }
    let connection = try Connection.sessionBus()
    // A reader that has gone shows as an error on the pipe, long before our next line.
    let readerWatch = connection.loop.watch(STDOUT_FILENO, for: .hangUp) { _ in exit(0) }
    var lastLine: String?
    let client = AppearanceClient(on: connection, app: app) { state in
      if let line = state.map(format), line != lastLine {
        Terminal.print(line)
        lastLine = line
      } else if lastLine == nil {
        Log.error("\(BusError.noDaemon)")
        exit(1)
      }
    }
    try connection.serve(client, readerWatch)
  }

  private static func waybarLine(_ state: State) -> String {
    let scheme = JSON.string(state.scheme.rawValue)
    return JSON.object([
      ("text", scheme), ("alt", scheme), ("class", scheme), ("tooltip", JSON.string(state.summary)),
    ])
  }
}

import DBus
import Linux

extension Command {
  static let tray = Command(
    name: "tray", summary: "Show a status icon whose menu is the picker",
    details: "A middle click toggles. It needs a panel that shows StatusNotifierItems.",
    examples: ["duskctl tray", "systemctl --user enable --now duskd-tray"]
  ) { _ in
    Log.start(program: "duskctl")
    Process.prepareForLongLife()
    let connection = try Connection.sessionBus()
    try connection.serve(Tray(on: connection, environment: .current))
  }
}

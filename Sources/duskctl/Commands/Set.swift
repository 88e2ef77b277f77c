import DBus
import DuskApps
import DuskBus
import DuskCommandLine
import DuskCore
import DuskSetup
import Posix
import Text

extension Command {
  static let set = Command(
    name: "set", summary: "Set the override: follow, dark or light",
    operands: [Operand(name: "MODE", candidates: .words(Mode.allCases.map(\.rawValue)))],
    options: [.app],
    examples: ["duskctl set dark", "duskctl set light --app firefox", "duskctl set follow"]
  ) { arguments in
    let app = try arguments.app()
    let mode = try parsed { try Mode(parsing: arguments.operands[0]) }
    try Connection.sessionBus().ask(.set(mode, for: app))
    if let app, mode != .follow { advise(on: app) }
  }

  /// After an override was stored: says why it may not show.
  static func advise(on app: AppID) {
    let installed = InstalledApps(.current)
    if !installed.contains(app) {
      Log.warning(
        "stored, but no installed desktop entry has the id '\(app)'"
          + suggestion(installed.nearestID(to: app.description)))
    } else if !Wrappers(.current).isWrapped(app),
      (try? Connection.sessionBus())?.bypassFront() != true
    {
      Log.warning("stored. Unless the app asks duskd itself, it also needs: duskctl enable")
    }
  }
}

import DBus
import DuskCommandLine
import DuskCore
import DuskFiles
import Posix

extension Command {
  static let wrap = Command(
    name: "wrap", summary: "Make an app's launcher entry go through run",
    details:
      "ID is the desktop entry's name, which Tab completes. Wrap again when an upgrade changes the entry.",
    operands: [Operand(name: "ID", candidates: .installedApps)], options: [forceTheme],
    examples: ["duskctl wrap firefox-esr", "duskctl set light --app firefox-esr"]
  ) { arguments in
    let app = try installedApp(arguments.operands[0])
    // Wrapping again, as after an upgrade, must not lose the option.
    let themeFlag = "--" + forceTheme.name
    let before = Wrappers(.current).all.first { $0.app == app }?.mark.options ?? []
    let runner =
      [Process.executable, launch.name, "--app=\(app)"]
      + (arguments.has(forceTheme) || before.contains(themeFlag) ? [themeFlag] : [])
    let changes = try Wrappers(.current).wrap(app, through: runner)
    report(changes)
    Log.warning(
      changes.isEmpty
        ? "\(app) is already wrapped" : "\(app) obeys its override from its next start")
    let program = DesktopEntries(in: Folders.current.allData).program(of: app)
    if (try? Connection.session())?.isRunningUnwrapped(app, program: program) == true {
      Log.warning("it is running now, so quit it fully first")
    }
  }

  /// Takes the entry's file name too.
  static func installedApp(_ typed: String) throws -> AppID {
    let app = try parsed { try AppID(typed) }
    let entries = DesktopEntries(in: Folders.current.allData)
    if entries.paths[typed] != nil { return app }
    if let id = typed.before(suffix: ".desktop"), entries.paths[id] != nil { return try AppID(id) }
    throw InputError(
      "no installed desktop entry has the id '\(app)'" + suggestion(entries.nearestID(to: typed)))
  }

  /// Prints the changes, and tells those who cache the files.
  static func report(_ changes: [FileChange]) {
    guard !changes.isEmpty else { return }
    Terminal.print(changes.map(\.description))
    // A user-level entry hides the system's from "Open With" until it is in this index.
    let folder = Folders.current.applications
    _ = try? Process.output(
      of: ["update-desktop-database", "-q", folder], environment: .current, limit: .seconds(10))
    if KeyFile(path: folder + "/mimeinfo.cache")?.entries.isEmpty == true {
      try? Files.remove(folder + "/mimeinfo.cache")
    }
    _ = try? Connection.session().wait(.bus, "ReloadConfig", timeout: .seconds(2))
  }
}

import DuskCommandLine
import DuskCore
import DuskLaunch
import DuskRelay
import Posix

extension Command {
  static let forceTheme = Option(
    name: "force-theme", help: "For plain GTK apps: replace their theme with Adwaita")

  static let launch = Command(
    name: "run", summary: "Run an app under an id of your choice, or without enable",
    operands: [Operand(name: "COMMAND", count: .rest)],
    options: [
      .app(help: "Whose override to obey (default: the command's desktop entry, else its name)"),
      forceTheme,
    ],
    examples: ["duskctl run -- gnome-calculator", "duskctl run --app reading -- firefox"]
  ) { arguments in
    let app = try arguments.app()
    let plan = Launcher(arguments.operands, environment: .leavingRun())
      .prepare(as: app, forcesTheme: arguments.has(forceTheme))
    plan.notices.forEach(Log.warning)
    for (name, value) in plan.variables { Environment.export(name, value.isEmpty ? nil : value) }
    try become(arguments.operands)
  }

  /// `command` is the end of duskctl's own command line. It fails as a shell does.
  static func become(_ command: [String]) throws(Exit) -> Never {
    let error = Process.becomeCommand(inLastWords: command.count)
    Log.error("\(error)")
    throw Exit(status: error.isMissingFile ? 127 : 126)
  }

  static let relay = Command(
    name: RelayAddress.command, summary: nil, operands: [Operand(name: "ARGUMENT", count: .rest)]
  ) { arguments in
    let launch = try RelayLaunch(operands: arguments.operands)
    Log.start(program: "duskd-relay", to: .syslog)
    Relay(launch, environment: .current).run()
  }
}

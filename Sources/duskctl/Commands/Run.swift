import DuskCommandLine
import DuskCore
import DuskRelay
import Glibc
import Posix
import Text

extension Command {
  static let forceTheme = Option(
    name: "force-theme", help: "For plain GTK and Qt apps: replace their theme with Adwaita")

  static let launch = Command(
    name: "run", summary: "Run an unmodified app so that it obeys its override, live",
    operands: [Operand(name: "COMMAND", count: .rest)],
    options: [
      .app(help: "Whose override to obey (default: the command's desktop entry, else its name)"),
      forceTheme,
    ],
    examples: ["duskctl run -- gnome-calculator", "duskctl run --app reading -- firefox"]
  ) { arguments in
    let plan = Launcher(arguments.operands, environment: .current)
      .prepare(as: try arguments.app(), forcesTheme: arguments.has(forceTheme))
    plan.notices.forEach(Log.warning)
    for (name, value) in plan.variables { setenv(name, value, 1) }
    // The words as they came, since a file name need not be UTF-8.
    let command = CommandLine.unsafeArgv + Int(CommandLine.argc) - arguments.operands.count
    if let program = command.pointee { execvp(program, command) }
    let (code, name) = (errno, arguments.operands[0])
    // A folder on the PATH that cannot be read turns "not found" into EACCES.
    let isUnknown = name == name.baseName && Environment.current.path(of: name) == nil
    let error = SystemError(isUnknown ? ENOENT : code, "run \(name.quoted)")
    Log.error("\(error)")
    throw Exit(status: error.isMissingFile ? 127 : 126)
  }

  static let relay = Command(
    name: RelayLaunch.command, summary: nil, operands: [Operand(name: "ARGUMENT", count: .rest)]
  ) { arguments in
    let launch = try RelayLaunch(operands: arguments.operands)
    Log.start(program: "duskd-relay", to: .syslog)
    Relay(launch, environment: .current).run()
  }
}

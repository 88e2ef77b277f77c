import Glibc
import Linux

extension Command {
  static let launch = Command(
    name: "run", summary: "Run an app under an id of your choice",
    operands: [Operand(name: "COMMAND", count: .rest)],
    options: [
      .app(help: "Whose override to obey (default: the command's desktop entry, else its name)")
    ],
    examples: ["duskctl run --app reading -- firefox"]
  ) { arguments in
    let launch = Launch(arguments.operands, environment: .current)
    // A launcher may have closed the pipe that it gave us for standard error.
    let inherited = signal(SIGPIPE, SIG_IGN)
    launch.prepare(as: try arguments.app()).map(Log.warning)
    signal(SIGPIPE, inherited)
    try become(arguments.operands)
  }

  /// It fails as a shell does.
  static func become(_ command: [String]) throws(Exit) -> Never {
    let error = Process.become(command)
    Log.error("\(error)")
    throw Exit(status: error.isMissingFile ? 127 : 126)
  }
}

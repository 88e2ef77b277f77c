import DuskCommandLine
import DuskCore
import Glibc
import Posix

/// Options may come before the command's name, and no name means `status`.
func takeCommand(from words: inout [String]) throws(UsageError) -> Command {
  var index = 0
  while index < words.count, words[index].hasPrefix("-") {
    index += words[index] == "--" + Command.Option.app.name ? 2 : 1
  }
  if index < words.count { return try Command.named(words.remove(at: index)) }
  guard words == ["-h"] || words == ["--help"] else { return .status }
  words = []
  return .help
}

Log.start(program: "duskctl", to: .standardError)
var words = Array(CommandLine.arguments.dropFirst())
var helpCommand = "duskctl --help"
do {
  if words == ["--version"] {
    Terminal.print("duskctl \(duskVersion)")
    exit(0)
  }
  let command = try takeCommand(from: &words)
  helpCommand = "duskctl \(command.name) --help"
  let arguments = try Arguments(words, for: command)
  if arguments.wantsHelp { Terminal.print(command.helpText) } else { try command.run(arguments) }
} catch let error as UsageError {
  Log.error(error.message)
  Log.error("see '\(helpCommand)'")
  exit(2)
} catch let error as Exit {
  exit(error.status)
} catch {
  Log.error("\(error)")
  exit(1)
}

import DuskCore
import DuskMigrations
import Glibc
import Linux

Log.start(program: "duskctl", to: .standardError)
var words = WrappedEntries.presentForm(ofCommand: Process.arguments)
var helpCommand = "duskctl --help"
do {
  if words == ["--version"] {
    Terminal.print("duskctl \(duskVersion)")
    exit(0)
  }
  let command = try Command.all.takeCommand(from: &words)
  helpCommand = "duskctl \(command.name) --help"
  let arguments = try Arguments(words, for: command)
  if arguments.wantsHelp {
    Terminal.print(Help.text(of: command))
  } else {
    try command.run(arguments)
  }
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

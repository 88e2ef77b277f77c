import DuskCommandLine
import DuskSetup
import Posix

extension Command {
  private static let noRestart = Option(
    name: "no-restart", help: "Leave the running portal alone; a restart ends any screen sharing")

  static let enable = Command(
    name: "enable", summary: "Set everything up, so that every app obeys its override",
    details: "It needs no root, prints each file that it writes, and is safe to repeat.",
    options: [noRestart], examples: ["duskctl enable"]
  ) { arguments in
    try Enabling(.everything, restartingPortal: !arguments.has(noRestart), in: .current)
      .enable(duskctl: Process.executable).show()
  }

  static let disable = Command(
    name: "disable", summary: "Undo enable, and put running apps back",
    details: "Your overrides and configuration stay.", options: [noRestart],
    examples: ["duskctl disable"]
  ) { arguments in
    try Enabling(.everything, restartingPortal: !arguments.has(noRestart), in: .current)
      .disable().show()
  }
}

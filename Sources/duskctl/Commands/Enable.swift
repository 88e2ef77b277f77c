import DuskMigrations
import DuskSetup
import Linux

extension Command {
  private static let noRestart = Option(
    name: "no-restart", help: "Leave the running portal alone, until the next login")

  private static func setup(_ arguments: Arguments) throws(UsageError) -> Setup {
    switch (arguments.has(restart), arguments.has(noRestart)) {
    case (true, true): throw UsageError("--restart and --no-restart exclude each other")
    case (true, false): Setup(in: .current, restart: .always)
    case (false, true): Setup(in: .current, restart: .never)
    case (false, false): Setup(in: .current, restart: .unlessInUse)
    }
  }

  static let enable = Command(
    name: "enable", summary: "Set everything up, so that every app obeys its override",
    details:
      "It needs no root, prints each file that it writes, and is safe to repeat. It restarts "
      + "the portal, unless a screen is being shared or one of its dialogs is open.",
    options: [restart, noRestart], examples: ["duskctl enable"]
  ) { arguments in
    try setup(arguments).enable(.everything).show()
  }

  static let disable = Command(
    name: "disable", summary: "Undo enable, and put running apps back",
    details: "Your overrides and configuration stay.", options: [restart, noRestart],
    examples: ["duskctl disable"]
  ) { arguments in
    try setup(arguments).disable(.everything).show()
  }

  /// What the daemon runs when it finds files of an earlier release.
  static let migrate = Command(name: Migrations.command, summary: nil) { _ in
    try Setup(in: .current).migrate().show()
  }

  /// What the files of `enable` run at a login.
  static let login = Command(
    name: Login.command, summary: nil,
    operands: [Operand(name: "STARTER"), Operand(name: "PID", count: .optional)]
  ) { arguments in
    guard let starter = Login.Starter(rawValue: arguments.operands[0]) else {
      throw UsageError("\(arguments.operands[0].quoted) starts no login")
    }
    try Login.begin(
      by: starter, script: arguments.operands.last.flatMap { Int32($0) }, in: .current)
  }
}

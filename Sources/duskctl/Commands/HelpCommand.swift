extension Command {
  static let help = Command(
    name: "help", summary: "Explain a command",
    operands: [Operand(name: "COMMAND", candidates: .commands, count: .optional)],
    examples: ["duskctl help set"]
  ) { arguments in
    let command = try arguments.operands.first.map(all.named)
    Terminal.print(command.map(Help.text) ?? Help.overview(of: all))
  }
}

import DuskApps
import Linux

extension Command {
  static let completion = Command(
    name: "completion", summary: "Print a completion script",
    operands: [Operand(name: "SHELL", candidates: .words(Completion.scripts.keys.sorted()))],
    examples: ["source <(duskctl completion bash)", "duskctl completion fish | source"]
  ) { arguments in
    guard let script = Completion.scripts[arguments.operands[0]] else {
      throw UsageError(
        "there is no script for \(arguments.operands[0].quoted); use bash, zsh or fish")
    }
    Terminal.print(script)
  }

  static let complete = Command(
    name: "__complete", summary: nil, operands: [Operand(name: "WORD", count: .rest)]
  ) { arguments in
    let completion = Completion(of: arguments.operands, among: all)
    let offered: [String]
    switch completion.candidates {
    case .none: offered = []
    case .words(let words): offered = words
    case .commands: offered = all.visible.map(\.name)
    case .installedApps: offered = InstalledApps(.current).ids
    case .files: throw Exit(status: 3)
    }
    Terminal.print(completion.matches(in: offered))
  }
}

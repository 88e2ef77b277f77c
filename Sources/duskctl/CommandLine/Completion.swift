import Linux

/// What may stand in the place of the last word of a command line.
struct Completion {
  let candidates: Command.Candidates
  /// What has been typed of that word.
  private let start: String
  /// The `--option=` that the word is attached to, if any.
  private let attachedOption: String

  init(of typed: [String], among commands: [Command]) {
    // bash splits --app=ID in three.
    var words = typed.dropLast().filter { $0 != "=" }
    let last = typed.last.flatMap { $0 == "=" ? nil : $0 } ?? ""
    if last.hasPrefix("--"), let (flag, value) = last.cut(at: "=") {
      words.append(flag)
      start = value
      attachedOption = flag + "="
    } else {
      start = last
      attachedOption = ""
    }
    candidates = Self.candidates(after: words, isOption: start.hasPrefix("-"), among: commands)
  }

  func matches(in offered: [String]) -> [String] {
    offered.filter { $0.hasPrefix(start) }.map { attachedOption + $0 }
  }

  private static func candidates(after words: [String], isOption: Bool, among commands: [Command])
    -> Command.Candidates
  {
    guard let name = words.first else {
      return isOption ? .words(["--help", "--version"]) : .commands
    }
    guard let command = try? commands.named(name), !words.contains("--") else { return .files }
    var rest = words.dropFirst()
    var position = 0
    while let word = rest.popFirst() {
      if let option = command.allOptions.first(where: {
        "--" + $0.name == word && $0.valueName != nil
      }
      ) {
        if rest.popFirst() == nil { return option.candidates }
      } else if !word.hasPrefix("-") {
        position += 1
      }
    }
    if isOption { return .words(command.allOptions.map { "--" + $0.name } + ["--help"]) }
    if command.operands.last?.count == .rest { return .files }
    return command.operands.dropFirst(position).first?.candidates ?? .none
  }
}

import DuskCommandLine
import DuskFiles

extension Command {
  static let completion = Command(
    name: "completion", summary: "Print a completion script",
    operands: [Operand(name: "SHELL", candidates: .words(scripts.keys.sorted()))],
    examples: ["source <(duskctl completion bash)", "duskctl completion fish | source"]
  ) { arguments in
    guard let script = scripts[arguments.operands[0]] else {
      throw UsageError(
        "there is no script for \(arguments.operands[0].quoted); use bash, zsh or fish")
    }
    Terminal.print(script)
  }

  /// The scripts call this with the words so far. Status 3 asks the shell to offer files.
  static let complete = Command(
    name: "__complete", summary: nil, operands: [Operand(name: "WORD", count: .rest)]
  ) { arguments in
    // bash splits --app=ID in three.
    var words = arguments.operands.dropLast().filter { $0 != "=" }
    var current = arguments.operands.last.flatMap { $0 == "=" ? nil : $0 } ?? ""
    var prefix = ""
    if current.hasPrefix("--"), let (flag, value) = current.cut(at: "=") {
      (words, current, prefix) = (words + [flag], value, flag + "=")
    }
    let offered: [String]
    switch candidates(after: words, isOption: current.hasPrefix("-")) {
    case .none: offered = []
    case .words(let words): offered = words
    case .commands: offered = visible.map(\.name)
    case .installedApps: offered = DesktopEntries(in: Folders.current.allData).ids
    case .wrappedApps: offered = Wrappers(.current).all.map(\.app.description)
    case .files: throw Exit(status: 3)
    }
    Terminal.print(offered.filter { $0.hasPrefix(current) }.map { prefix + $0 })
  }

  private static func candidates(after words: [String], isOption: Bool) -> Candidates {
    guard let name = words.first else {
      return isOption ? .words(["--help", "--version"]) : .commands
    }
    guard let command = try? named(name), !words.contains("--") else { return .files }
    var (rest, position) = (words.dropFirst(), 0)
    while let word = rest.popFirst() {
      if let option = command.options.first(where: { "--" + $0.name == word && $0.valueName != nil }
      ) {
        if rest.popFirst() == nil { return option.candidates }
      } else if !word.hasPrefix("-") {
        position += 1
      }
    }
    if isOption { return .words(command.options.map { "--" + $0.name } + ["--help"]) }
    if command.operands.last?.count == .rest { return .files }
    return command.operands.dropFirst(position).first?.candidates ?? .none
  }
}

private let scripts = [
  "bash": """
  _duskctl() {
    local offered
    offered=$(duskctl __complete -- "${COMP_WORDS[@]:1:COMP_CWORD}")
    [ $? != 3 ] || compopt -o default 2>/dev/null
    COMPREPLY=()
    [ -z "$offered" ] || mapfile -t COMPREPLY <<<"$offered"
  }
  complete -F _duskctl duskctl
  """,
  "zsh": """
  #compdef duskctl
  _duskctl() {
    local offered
    offered=$(duskctl __complete -- "${(@)words[2,CURRENT]}")
    if (( $? == 3 )); then _files; else compadd -- ${(f)offered}; fi
  }
  if [[ $funcstack[1] == _duskctl ]]; then _duskctl "$@"; else compdef _duskctl duskctl; fi
  """,
  "fish": """
  function __duskctl_complete
    set -l current (commandline -ct)
    duskctl __complete -- (commandline -opc)[2..] "$current"
    test $status != 3; or __fish_complete_path "$current"
  end
  complete -c duskctl -f -a '(__duskctl_complete)'
  """,
]

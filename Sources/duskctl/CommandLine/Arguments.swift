import Linux

/// A command's words, checked against its declaration.
struct Arguments {
  private(set) var operands: [String] = []
  private(set) var wantsHelp = false
  private var options: [String: String] = [:]

  init(_ words: [String], for command: Command) throws(UsageError) {
    var rest = words[...]
    while let word = rest.popFirst() {
      if word == "--" {
        break
      } else if word == "-h" || word == "--help" {
        wantsHelp = true
        return
      } else if word.hasPrefix("-"), word.utf8.dropFirst().first?.isDigit == false {
        // A digit makes it a negative number.
        try readOption(word, &rest, of: command)
      } else {
        operands.append(word)
        // From here on, the options are another program's.
        if command.operands.last?.count == .rest { break }
      }
    }
    let lastCount = command.operands.last?.count
    let takesRest =
      lastCount == .rest || lastCount == .optionalRest && operands.count < command.operands.count
    operands += rest
    let missing = command.operands.dropFirst(operands.count)
    if let first = missing.first(where: { $0.count == .one || $0.count == .rest }) {
      throw UsageError("\(command.name) needs \(first.name)")
    }
    let limit = command.operands.count { $0.count != .optionalRest }
    if !takesRest, operands.count > limit {
      let takesApp = command.allOptions.contains { $0.name == Command.Option.app.name }
      throw UsageError(
        "unexpected \(operands[limit].quoted)"
          + (takesApp ? " (an app is named with --app ID)" : ""))
    }
  }

  private mutating func readOption(
    _ word: String, _ rest: inout ArraySlice<String>, of command: Command
  ) throws(UsageError) {
    let (flag, attached) = word.cut(at: "=").map { ($0, Optional($1)) } ?? (word, nil)
    guard let option = command.allOptions.first(where: { "--" + $0.name == flag }) else {
      let match = flag.nearestMatch(in: command.allOptions.map { "--" + $0.name })
      throw UsageError("\(command.name) has no option \(flag.quoted)" + suggestion(match))
    }
    guard let valueName = option.valueName else {
      guard attached == nil else { throw UsageError("\(flag) takes no value") }
      options[option.name] = ""
      return
    }
    guard let value = attached ?? rest.popFirst() else {
      throw UsageError("\(flag) needs \(valueName)")
    }
    options[option.name] = value
  }

  subscript(option: Command.Option) -> String? { options[option.name] }

  func has(_ option: Command.Option) -> Bool { self[option] != nil }
}

/// Input that cannot be read is wrong usage when it comes from the command line.
func parsed<Value>(_ parse: () throws -> Value) throws(UsageError) -> Value {
  do { return try parse() } catch { throw UsageError("\(error)") }
}

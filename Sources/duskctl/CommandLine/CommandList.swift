import DuskCore
import Linux

extension [Command] {
  var visible: [Command] { filter { $0.summary != nil } }

  func named(_ name: String) throws(UsageError) -> Command {
    if let command = first(where: { $0.name == name }) { return command }
    let match = (try? Mode(parsing: name)).map { "set \($0.rawValue)" }
    throw UsageError(
      "there is no command \(name.quoted)"
        + suggestion(match ?? name.nearestMatch(in: visible.map(\.name))))
  }

  /// Takes the command's name out of `words`. Options may come before it. No name means `status`,
  /// or `help` if that is all that is asked for.
  func takeCommand(from words: inout [String]) throws(UsageError) -> Command {
    let takingValues = flatMap(\.allOptions).filter { $0.valueName != nil }.map { "--" + $0.name }
    var index = 0
    while index < words.count, words[index].hasPrefix("-") {
      index += takingValues.contains(words[index]) ? 2 : 1
    }
    if index < words.count { return try named(words.remove(at: index)) }
    guard words == ["-h"] || words == ["--help"] else { return try named("status") }
    words = []
    return try named("help")
  }
}

/// The one declaration of a command. It drives parsing, help and completion.
struct Command: Sendable {
  /// What completion offers for a word.
  enum Candidates: Sendable {
    case none
    case words([String])
    case commands
    case installedApps
    case files
  }

  struct Option: Sendable {
    static let app = app(help: "One app instead of the session")
    /// It comes with `app`.
    static let pid = Option(
      name: "pid", valueName: "PID", help: "The same, for the app that this process is")
    /// So does this.
    static let focused = Option(
      name: "focused", help: "The same, for the app of the focused window")
    static let json = Option(name: "json", help: "Print JSON, one object a line")

    let name: String
    /// Nil for a switch.
    var valueName: String?
    let help: String
    var candidates = Candidates.none

    static func app(help: String) -> Option {
      Option(name: "app", valueName: "ID", help: help, candidates: .installedApps)
    }

    var synopsis: String { "--\(name)" + (valueName.map { " " + $0 } ?? "") }
  }

  struct Operand: Sendable {
    enum Count: Sendable {
      case one, optional
      /// Another program's command, which takes all that follows.
      case rest
      /// The same if there is one, which has to follow `--`.
      case optionalRest
    }

    let name: String
    var candidates = Candidates.none
    var count = Count.one
  }

  let name: String
  /// Nil hides the command, which is then for duskctl's own use.
  let summary: String?
  var details: String?
  var operands: [Operand] = []
  var options: [Option] = []
  var examples: [String] = []
  let run: @Sendable (Arguments) throws -> Void

  var allOptions: [Option] {
    options.flatMap { $0.name == Option.app.name ? [$0, .pid, .focused] : [$0] }
  }
}

/// Ends duskctl with status 2.
struct UsageError: Error {
  let message: String

  init(_ message: String) { self.message = message }
}

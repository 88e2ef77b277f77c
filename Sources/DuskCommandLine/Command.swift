/// The one declaration of a command. It drives parsing, help and completion.
package struct Command: Sendable {
  /// What completion offers for a word.
  package enum Candidates: Sendable {
    case none
    case words([String])
    case commands
    case installedApps
    case files
  }

  package struct Option: Sendable {
    package static let app = app(help: "One app instead of the session")
    /// It comes with `app`.
    package static let pid = Option(
      name: "pid", valueName: "PID", help: "The same, for the app that this process is")
    /// So does this.
    package static let focused = Option(
      name: "focused", help: "The same, for the app of the focused window")
    package static let json = Option(name: "json", help: "Print JSON, one object a line")

    package let name: String
    /// Nil for a switch.
    package let valueName: String?
    package let help: String
    package let candidates: Candidates

    package init(
      name: String, valueName: String? = nil, help: String, candidates: Candidates = .none
    ) {
      self.name = name
      self.valueName = valueName
      self.help = help
      self.candidates = candidates
    }

    package static func app(help: String) -> Option {
      Option(name: "app", valueName: "ID", help: help, candidates: .installedApps)
    }

    package var synopsis: String { "--\(name)" + (valueName.map { " " + $0 } ?? "") }
  }

  package struct Operand: Sendable {
    package enum Count: Sendable {
      case one, optional
      /// Another program's command, which takes all that follows.
      case rest
      /// The same if there is one, which has to follow `--`.
      case optionalRest
    }

    package let name: String
    package let candidates: Candidates
    package let count: Count

    package init(name: String, candidates: Candidates = .none, count: Count = .one) {
      self.name = name
      self.candidates = candidates
      self.count = count
    }
  }

  package let name: String
  /// Nil hides the command, which is then for duskctl's own use.
  package let summary: String?
  package let details: String?
  package let operands: [Operand]
  package let options: [Option]
  package let examples: [String]
  package let run: @Sendable (Arguments) throws -> Void

  package init(
    name: String, summary: String?, details: String? = nil, operands: [Operand] = [],
    options: [Option] = [], examples: [String] = [],
    run: @escaping @Sendable (Arguments) throws -> Void
  ) {
    self.name = name
    self.summary = summary
    self.details = details
    self.operands = operands
    self.options = options.flatMap { $0.name == Option.app.name ? [$0, .pid, .focused] : [$0] }
    self.examples = examples
    self.run = run
  }
}

/// Ends duskctl with status 2.
package struct UsageError: Error {
  package let message: String

  package init(_ message: String) { self.message = message }
}

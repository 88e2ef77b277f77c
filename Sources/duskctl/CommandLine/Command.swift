/// The one declaration of a command. It drives parsing, help and completion.
struct Command: Sendable {
  /// What completion offers for a word.
  enum Candidates: Sendable {
    case none
    case words([String])
    case commands
    case installedApps
    case wrappedApps
    case files
  }

  struct Option: Sendable {
    let name: String
    /// Nil for a switch.
    var valueName: String?
    let help: String
    var candidates = Candidates.none

    static let app = Option(
      name: "app", valueName: "ID", help: "One app instead of the session",
      candidates: .installedApps)
    static let json = Option(name: "json", help: "Print JSON, one object a line")

    var synopsis: String { "--\(name)" + (valueName.map { " " + $0 } ?? "") }
  }

  struct Operand: Sendable {
    enum Count { case one, optional, rest }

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

  static let all: [Command] = [
    .status, .get, .set, .toggle, .list, .watch, .pick, .tray, .launch, .wrap, .unwrap, .schedule,
    .check, .portal, .doctor,
    .completion, .help, .complete, .relay,
  ]
  static var visible: [Command] { all.filter { $0.summary != nil } }
}

/// Ends duskctl with status 2.
struct UsageError: Error {
  let message: String

  init(_ message: String) { self.message = message }
}

/// Ends duskctl with a status, when all has been said.
struct Exit: Error {
  let status: Int32
}

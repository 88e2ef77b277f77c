import DuskCommandLine
import DuskCore

extension Command {
  /// In the order in which the help lists them.
  static let all: [Command] = [
    .status, .get, .set, .toggle, .list, .watch, .pick, .tray, .launch, .wrap, .unwrap, .schedule,
    .check, .portal, .doctor, .completion, .help, .complete, .relay,
  ]

  static var visible: [Command] { all.filter { $0.summary != nil } }

  static func named(_ name: String) throws(UsageError) -> Command {
    if let command = all.first(where: { $0.name == name }) { return command }
    let match = (try? Mode(parsing: name)).map { "set \($0.rawValue)" }
    throw UsageError(
      "there is no command \(name.quoted)"
        + suggestion(match ?? name.nearestMatch(in: visible.map(\.name))))
  }
}

/// Ends duskctl with a status, when all has been said.
struct Exit: Error {
  let status: Int32
}

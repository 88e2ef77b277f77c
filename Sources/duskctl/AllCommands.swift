import DuskCommandLine

extension Command {
  /// In the order in which the help lists them.
  static let all: [Command] = [
    .status, .get, .set, .toggle, .list, .watch, .pick, .tray, .launch, .wrap, .unwrap, .schedule,
    .check, .portal, .doctor, .completion, .help, .complete, .relay,
  ]
}

/// Ends duskctl with a status, when all has been said.
struct Exit: Error {
  let status: Int32
}

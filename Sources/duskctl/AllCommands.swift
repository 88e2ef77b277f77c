extension Command {
  /// In the order in which the help lists them.
  static let all: [Command] = [
    .enable, .disable, .status, .get, .set, .toggle, .invert, .reset, .apps, .list, .watch, .pick,
    .tray,
    .schedule, .check, .doctor, .env, .portal, .launch, .completion, .help, .complete,
    .startPortal, .login, .migrate,
  ]
}

/// Ends duskctl with a status, when all has been said.
struct Exit: Error {
  let status: Int32
}

extension Command {
  /// The help explains these, and only names the others.
  static let everyday: [Command] = [
    .toggle, .set, .invert, .status, .apps, .config, .reset, .enable, .disable, .doctor,
  ]

  static let all: [Command] =
    everyday + [
      .get, .list, .watch, .pick, .tray, .schedule, .check, .env, .portal, .launch, .completion,
      .help,
      .advice, .complete, .startPortal, .login, .migrate,
    ]
}

/// Ends duskctl with a status, when all has been said.
struct Exit: Error {
  let status: Int32
}

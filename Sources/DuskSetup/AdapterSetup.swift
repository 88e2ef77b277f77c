import DuskApps
import DuskFiles
import Linux

/// The file in environment.d that loads the adapters into the sessions that systemd starts.
struct AdapterSetup {
  /// It sorts last, so that it adds to what the user's own files set.
  static let fileName = "zz-duskd.conf"

  let environment: Environment

  var path: String { environment.folders.config + "/environment.d/" + Self.fileName }

  func write(_ adapters: Adapters, with files: UserFiles) throws {
    guard !adapters.variables.isEmpty else { return try undo(files) }
    guard !adapters.prefix.utf8.contains(where: "$\"'`\\:{}\n".utf8.contains) else {
      throw InputError(
        "the adapters cannot be loaded from \(adapters.prefix); install duskd in a folder whose "
          + "name has no quotes, braces, colon, backslash or $")
    }
    // The system's installation sets this. Once it is removed, no app warns of a missing file.
    let isGuarded =
      ["/usr", "/usr/local"].contains(adapters.prefix)
      && Files.exists(adapters.prefix + "/lib/environment.d/50-duskd.conf")
    let lines = adapters.variables.map { variable in
      let addition = "${\(variable.name):+\(variable.separator)}\(variable.item)"
      let guarded = isGuarded ? "${DUSKD_INSTALLED:+\(addition)}" : addition
      return "\(variable.name)=\"${\(variable.name)}\(guarded)\"\n"
    }
    try files.create(path, lines.joined())
  }

  func undo(_ files: UserFiles) throws { try files.withdraw(path) }
}

import Posix
import Text

/// Tells a command that starts a Flatpak or a Snap.
package enum SandboxedCommand {
  /// The id of the app that `command` starts in a sandbox, if it does. `path` is where its program
  /// is found, and `target` where the symlinks from there lead.
  package static func appID(of command: [String], path: String, target: String) -> String? {
    let program = command.first?.baseName ?? ""
    if ["flatpak", "snap"].contains(program), let run = command.firstIndex(of: "run") {
      let name = command[(run + 1)...].first { !$0.hasPrefix("-") } ?? program
      return program == "snap" ? snapID(name) : name.parts("/").first { $0 != "app" } ?? program
    }
    if path.parentPath.hasSuffix("/flatpak/exports/bin") { return program }
    let isSnap = path.parentPath.hasSuffix("/snap/bin") || target.baseName == "snap"
    return isSnap ? snapID(program) : nil
  }

  /// snapd names the entry of the command `SNAP.APP` as `SNAP_APP`.
  private static func snapID(_ command: String) -> String {
    command.cut(at: ".").map { "\($0)_\($1)" } ?? "\(command)_\(command)"
  }
}

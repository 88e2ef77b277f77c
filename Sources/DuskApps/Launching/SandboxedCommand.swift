import Linux

/// Tells a command that starts a Flatpak or a Snap.
package enum SandboxedCommand {
  /// Those of `flatpak run` and `snap run` whose value may be a word of its own.
  private static let optionsWithValue = """
    --arch --branch --command --cwd --commit --runtime --runtime-version --runtime-commit --installation
    --share --unshare --socket --nosocket --device --nodevice --allow --disallow --filesystem
    --nofilesystem --env --env-fd --unset-env --own-name --talk-name --no-talk-name --persist
    --system-own-name --system-talk-name --system-no-talk-name --a11y-own-name --add-policy
    --remove-policy --usb --nousb --usb-list --usb-list-file --parent-pid --instance-id-fd --app-path
    --usr-path --hook --timer -r
    """.words

  /// The id of the app that `command` starts in a sandbox, if it does. `path` is where its program
  /// is found, and `target` where the symlinks from there lead.
  package static func appID(of command: [String], path: String, target: String) -> String? {
    let program = command.first?.baseName ?? ""
    if ["flatpak", "snap"].contains(program), let run = command.firstIndex(of: "run") {
      var rest = command[(run + 1)...]
      while let option = rest.first, option.hasPrefix("-") {
        rest = rest.dropFirst(optionsWithValue.contains(option) ? 2 : 1)
      }
      let name = rest.first ?? program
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

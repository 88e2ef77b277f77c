import DBus
import DuskBus
import Linux

/// What goes in the `FrontFiles`.
package struct FrontTexts {
  /// The `duskctl` command that the script runs. Its operand is `unit` or `bus`: what starts it.
  package static let command = "__portal"

  let environment: Environment
  private var folders: Folders { environment.folders }
  private var places: FrontFiles { FrontFiles(folders) }

  /// The script, and then the file that runs it.
  func all(duskctl: String, forSystemd: Bool) throws -> [(path: String, text: String)] {
    let command = try PortalInstallation.command(environment)
    let path = forSystemd ? places.dropIn : places.service
    guard !path.hasStrayBytes else {
      throw InputError(
        "systemd and the bus read only UTF-8, which \(folders.home) is not; see 'duskctl portal --help' to start the front by hand"
      )
    }
    return [
      (FrontFiles.script(beside: path), script(duskctl, command, forSystemd: forSystemd)),
      (path, forSystemd ? dropInText(fallingBackTo: command) : serviceText),
    ]
  }

  /// Until it is reloaded, systemd remembers a drop-in that has been removed with its script.
  private func dropInText(fallingBackTo command: [String]) -> String {
    let escapes: [Unicode.Scalar: String] = [
      "\\": "\\\\", "\"": "\\\"", "%": "%%", "$": "$$", "\n": "\\n",
    ]
    let words = ([FrontFiles.script(beside: places.dropIn)] + command).map {
      "\"\($0.escaping(escapes))\""
    }
    return """
      [Service]
      ExecStart=
      ExecStart=/bin/sh -c 'test -r "$$0" && . "$$0"; exec "$$@"' \(words.joined(separator: " "))
      # A portal that loses its front exits with status 0.
      Restart=always
      # The apps that the portal opens are in its unit.
      \(OpenedApps.unitLine)

      """
  }

  /// Ours hides the distribution's, so it has all of that one's other keys.
  private var serviceText: String {
    let original = PortalInstallation.servicePaths(folders).lazy.compactMap(KeyFile.init(path:))
      .first
    let others = (original?.entries ?? [])
      .filter { $0.group == "D-BUS Service" && $0.key != "Name" && $0.key != "Exec" }
    return """
      [D-BUS Service]
      Name=\(Endpoint.portal.name)
      Exec=/bin/sh \(KeyFile.escape(ExecLine.quote(FrontFiles.script(beside: places.service))))
      \(others.map { "\($0.key)=\($0.value)\n" }.joined())
      """
  }

  private func script(_ duskctl: String, _ command: [String], forSystemd: Bool) -> String {
    func quoted(_ words: [String]) -> String { words.map(\.shellQuoted).joined(separator: " ") }
    return #"""
      # Starts the portal behind duskd's front or, if duskd has been removed, as it is.
      duskctl=\#(duskctl.shellQuoted)
      set -- \#(quoted(command))
      # With a folder that is gone, the portal would have no backends.
      [ -d "$XDG_DESKTOP_PORTAL_DIR" ] || unset XDG_DESKTOP_PORTAL_DIR
      "$duskctl" \#(Self.command) --help >/dev/null 2>&1 &&
        exec "$duskctl" \#(Self.command) \#(forSystemd ? "unit" : "bus") "$@"
      # An upgrade may have moved the portal since.
      for file in \#(quoted(PortalInstallation.servicePaths(folders))); do
        [ -x "$1" ] || [ ! -r "$file" ] || while IFS='= ' read -r key program _; do
          [ "$key" != Exec ] || set -- "$program"
        done <"$file"
      done
      exec "$@"

      """#
  }
}

import DuskPortal
import Posix
import Text
import XDG

/// The files that start the portal behind the front: a drop-in for its unit or, where the bus
/// starts it, a service file. Each has its script beside it, so that neither is removed alone.
package struct FrontSetup {
  static let unit = "xdg-desktop-portal.service"
  private static let scriptName = "duskd-portal.sh"

  private let environment: Environment
  private let folders: Folders

  package init(_ environment: Environment) {
    self.environment = environment
    folders = Folders(environment)
  }

  /// Those that are there, whoever has written them.
  package var paths: [String] {
    [dropIn, service].filter {
      UserFiles.isOurs($0) || Files.text($0)?.contains(text: Self.scriptName) == true
    }
  }

  func write(_ files: UserFiles, duskctl: String, forSystemd: Bool) throws {
    let command = try PortalInstallation.command(environment)
    guard !(forSystemd ? dropIn : service).hasStrayBytes else {
      throw InputError(
        "systemd and the bus read only UTF-8, which \(folders.home) is not; see 'duskctl portal --help' to start the front by hand"
      )
    }
    if forSystemd {
      let script = script(duskctl, command, listing: "systemctl --user cat \(Self.unit)")
      try files.create(Self.script(beside: dropIn), script)
      try files.create(dropIn, dropInText(fallingBackTo: command))
    } else {
      let originals = PortalInstallation.servicePaths(folders).reversed().map(\.shellQuoted)
      let script = script(duskctl, command, listing: "cat " + originals.joined(separator: " "))
      try files.create(Self.script(beside: service), script)
      try files.create(service, serviceText)
    }
  }

  func undo(_ files: UserFiles) throws {
    for path in [dropIn, service] {
      try files.withdraw(path)
      guard !paths.contains(path) else {
        throw InputError(
          "\(path) was not written by duskctl, so it was left alone; take duskd out of it")
      }
      try files.withdraw(Self.script(beside: path))
    }
  }

  private var dropIn: String { folders.config + "/systemd/user/\(Self.unit).d/duskd.conf" }

  private var service: String {
    Folders.activationPath(for: PortalInstallation.busName, in: folders.data)
  }

  private static func script(beside path: String) -> String { "\(path.parentPath)/\(scriptName)" }

  /// Until it is reloaded, systemd remembers a drop-in that has been removed with its script.
  private func dropInText(fallingBackTo command: [String]) -> String {
    let escapes: [Unicode.Scalar: String] = [
      "\\": "\\\\", "\"": "\\\"", "%": "%%", "$": "$$", "\n": "\\n",
    ]
    let words = ([Self.script(beside: dropIn)] + command).map { "\"\($0.escaping(escapes))\"" }
    return """
      [Service]
      ExecStart=
      ExecStart=/bin/sh -c 'test -r "$$0" && . "$$0"; exec "$$@"' \(words.joined(separator: " "))
      # A portal that loses its front exits with status 0.
      Restart=always

      """
  }

  private var serviceText: String {
    let original = PortalInstallation.servicePaths(folders).lazy.compactMap(KeyFile.init(path:))
      .first
    // Another login of this user's may have systemd.
    let unit = original?["D-BUS Service", "SystemdService"].map { "SystemdService=\($0)\n" }
    return """
      [D-BUS Service]
      Name=\(PortalInstallation.busName)
      Exec=/bin/sh \(KeyFile.escape(ExecLine.quote(Self.script(beside: service))))
      \(unit ?? "")
      """
  }

  /// `listing` is a command that prints the files in which the distribution starts the portal.
  private func script(_ duskctl: String, _ command: [String], listing: String) -> String {
    #"""
    # Starts the portal behind duskd's front or, if duskd has been removed, as it is.
    duskctl=\#(duskctl.shellQuoted)
    # The distribution's command is looked up each time, since an upgrade may change it.
    line=$(\#(listing) 2>/dev/null |
      sed -nE '/\#(Self.scriptName)/d; s/^Exec(Start)? *= *(.+)/\2/p' | tail -n 1)
    set -f
    command eval "set -- $line" 2>/dev/null
    command -v "$1" >/dev/null || set -- \#(command.map(\.shellQuoted).joined(separator: " "))
    # With a folder that is gone, the portal would have no backends.
    [ -d "$XDG_DESKTOP_PORTAL_DIR" ] || unset XDG_DESKTOP_PORTAL_DIR
    "$duskctl" help enable >/dev/null 2>&1 && exec "$duskctl" portal exec -- "$@"
    exec "$@"

    """#
  }
}

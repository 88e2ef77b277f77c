import DBus
import Linux

/// Where the files are that start the portal behind the front: a drop-in for its unit or, where the
/// bus starts it, a service file. Each has its script beside it, so that neither is removed alone.
package struct FrontFiles {
  package static let scriptName = "duskd-portal.sh"

  package let dropIn: String
  package let service: String
  private let home: String

  package init(_ folders: Folders) {
    dropIn = folders.config + "/systemd/user/xdg-desktop-portal.service.d/duskd.conf"
    service = Folders.activationPath(for: Endpoint.portal.name.description, in: folders.data)
    home = folders.home
  }

  /// systemd and the bus often start before the XDG variables are set, so their files may be in the
  /// usual places too.
  package var isSetUp: Bool {
    let usual = FrontFiles(Folders(Environment(["HOME": home])))
    return !(present + usual.present).isEmpty
  }

  /// Those that start the front, whoever has written them.
  package var present: [String] { [dropIn, service].filter(Self.startsFront) }

  package static func startsFront(_ path: String) -> Bool {
    Files.text(path)?.contains(text: scriptName) == true
  }

  package static func script(beside path: String) -> String { "\(path.parentPath)/\(scriptName)" }
}

import DBus
import Linux

/// The apps that the portal has opened stay in its unit, and by default systemd ends them with it.
package struct OpenedApps {
  /// The line of the portal's unit that lets them live.
  package static let unitLine = "KillMode=process"

  private let dropIn: String?

  package init(_ folders: Folders) {
    dropIn = folders.runtime.map {
      "\($0)/systemd/user/\(Endpoint.portalUnit).d/duskd-opened-apps.conf"
    }
  }

  /// For a restart under a unit that may lack the line. It counts from systemd's next reload, and
  /// until the logout at most.
  package func spare() throws(SystemError) {
    guard let dropIn else { return }
    try Files.replace(dropIn, with: Array("[Service]\n\(Self.unitLine)\n".utf8), durably: false)
  }

  package func stopSparing() {
    guard let dropIn else { return }
    for path in [dropIn, dropIn.parentPath] { try? Files.remove(path) }
  }
}

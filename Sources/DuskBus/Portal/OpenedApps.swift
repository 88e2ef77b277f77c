import DBus
import Linux

/// The apps that the portal has opened stay in its unit, and by default systemd ends them with it.
package struct OpenedApps {
  /// The line of the portal's unit that lets them live.
  package static let unitLine = "KillMode=process"

  private let dropIn: String

  package init?(_ folders: Folders) {
    guard let runtime = folders.runtime else { return nil }
    dropIn = "\(runtime)/systemd/user/\(Endpoint.portalUnit).d/duskd-opened-apps.conf"
  }

  /// For a restart under a unit that may lack the line. It counts from systemd's next reload, and
  /// until the logout at most.
  package func spare() throws(SystemError) {
    try Files.replace(dropIn, with: Array("[Service]\n\(Self.unitLine)\n".utf8), durably: false)
  }

  package func stopSparing() {
    try? Files.remove(dropIn)
    Files.removeIfEmpty(folder: dropIn.parentPath)
  }
}

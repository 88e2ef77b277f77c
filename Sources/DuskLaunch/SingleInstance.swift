import DBus
import DuskCore
import Glibc
import Posix
import Text
import XDG

extension Connection {
  /// These hand a new launch to the running copy, without owning their id on the bus.
  private static let singleInstancePrograms = ["firefox", "chrom", "thunderbird"]

  /// Whether a single-instance app is running other than under `duskctl run`, as far as that can be told.
  package func isRunningUnwrapped(_ app: AppID, program path: String?, folders: Folders) -> Bool {
    let program = path?.baseName ?? ""
    let ownsItsID = hasOwner(app.description, timeout: .milliseconds(200)) == true
    let isKnown = Self.singleInstancePrograms.contains(where: program.hasPrefix)
    guard ownsItsID || isKnown else { return false }

    let processes = ProcessFiles.ownProcesses.filter { $0 != getpid() }.map(ProcessFiles.init)
    let isRunning =
      ownsItsID
      || processes.contains { $0.executable?.baseName == program }
    return isRunning
      && !processes.contains {
        (RelayAddress.relay(withArguments: $0.arguments)?.app ?? RunName(of: $0, folders)?.app)
          == app
      }
  }
}

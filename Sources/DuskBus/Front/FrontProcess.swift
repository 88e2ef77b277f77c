import Glibc
import Linux

/// A running front. The bus reports the portal's process in its place, so it is found in /proc.
package struct FrontProcess: Sendable {
  /// The argument that makes `duskd` the front. From one executable, the two share their code.
  package static let argument = "__front"
  private static let socketPrefix = "portal-"

  package let id: Int32
  package let portal: Int32
  package let socketPath: String

  /// The front's first operand is this socket.
  package static func socketPath(ofPortal pid: Int32, in folder: String) -> String {
    "\(folder)/\(socketPrefix)\(pid)"
  }

  /// Those of this user, on any bus.
  package static var all: [FrontProcess] {
    ProcessFiles.ownProcesses.compactMap { pid in
      let arguments = ProcessFiles(pid).arguments
      guard arguments.count > 2, arguments[0].baseName == "duskd", arguments[1] == argument,
        let portal = arguments[2].baseName.after(prefix: socketPrefix).flatMap({ Int32($0) })
      else { return nil }
      return FrontProcess(id: pid, portal: portal, socketPath: arguments[2])
    }
  }

  package static func find(ofPortal pid: Int32) -> FrontProcess? { all.first { $0.portal == pid } }

  /// A front ignores every gentler signal, so that its portal can shut down well.
  package func end() { kill(id, SIGKILL) }

  /// For a front that hangs. It may do so because its portal has stopped reading.
  package func endWithPortal() {
    end()
    kill(portal, SIGKILL)
  }
}

import DBus
import DuskCore
import DuskLaunch
import Glibc
import Posix
import Text
import XDG

/// What `duskctl run` hands to the relay process, and how.
package struct RelayLaunch {
  static let listenerDescriptor: Int32 = 3
  static let appHandleDescriptor: Int32 = 4

  private static let linkLimit = 1024

  let app: AppID
  let appProcess: pid_t
  let socketPath: String
  let rewritesTheme: Bool

  package init(operands: [String]) throws(InputError) {
    guard operands.count == 4, let pid = pid_t(operands[1]) else {
      throw InputError("the relay is started by 'duskctl run'")
    }
    app = try AppID(operands[0])
    appProcess = pid
    socketPath = operands[2]
    rewritesTheme = operands[3] == "true"
  }

  /// Starts a relay for the program that this process is about to become, and returns the bus
  /// address for it. The socket listens before this returns, so the app need not wait.
  package static func start(app: AppID, rewritesTheme: Bool, environment: Environment) throws
    -> String
  {
    guard let realBus = Address.sessionBus(in: environment), !Address.sockets(in: realBus).isEmpty
    else { throw InputError("there is no session bus on a Unix socket") }
    let folder = try Folders(environment).privateRuntimeFolder("duskd")
    // A nested `run` may have the same pid as the outer one.
    let name =
      "\(RelayAddress.socketPrefix)\(getpid())-\(String(UInt32.random(in: 0...(.max)), radix: 36))"
    let path = "\(folder)/\(name)"
    let listener = try Socket(listeningAt: path)
    do {
      let null = try Descriptor.null()
      let pid = try Process.startOrphan(
        Process.executable,
        arguments: [
          "duskctl", RelayAddress.command, "\(app)", "\(getpid())", path, "\(rewritesTheme)",
        ],
        environment: environment,
        descriptors: [null, null, null, listener.descriptor, try Process.handle(for: getpid())])
      let link = RelayAddress.link(for: path)
      removeOldLinks(in: try Folders(environment).privateRuntimeFolder(RelayAddress.linkFolder))
      try Files.replaceLink(link, target: "/proc/\(pid)/root\(path)")
      return RelayAddress.make(link: link, realBus: realBus)
    } catch {
      try? Files.remove(path)
      throw error
    }
  }

  /// A link outlives its relay, for an address that has got into a service's environment.
  private static func removeOldLinks(in folder: String) {
    let links = Files.names(in: folder).map { "\(folder)/\($0)" }
    guard links.count >= linkLimit else { return }
    for link in links where !Files.exists("\(folder.parentPath)/duskd/\(link.baseName)") {
      try? Files.remove(link)
    }
  }
}

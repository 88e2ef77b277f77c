import CLinux
import Glibc

/// Tells at once which of some files have had an event. It stops when released.
package final class FileEvents {
  package enum Kind {
    /// Of a folder.
    case newEntry
    case written
  }

  private let inotify: Inotify
  private var paths: [Int32: String] = [:]

  package init() throws(SystemError) { inotify = try Inotify() }

  package var descriptor: Descriptor { inotify.descriptor }

  package func add(_ path: String, for kind: Kind) throws(SystemError) {
    paths[try inotify.add(path, mask: UInt32(kind == .newEntry ? IN_CREATE : IN_MODIFY))] = path
  }

  /// The paths that have had an event since the last call.
  @discardableResult
  package func take() -> Set<String> { Set(inotify.takeEvents().compactMap { paths[$0.watch] }) }
}

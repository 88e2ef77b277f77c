import CLinux
import Glibc
import Text

/// Tells at once which of some files have had an event. It stops when released.
package final class FileEvents {
  package enum Kind {
    /// Of a folder.
    case newEntry
    case written
  }

  package let descriptor: Descriptor
  private var paths: [Int32: String] = [:]

  package init() throws(SystemError) {
    descriptor = Descriptor(
      owning: try check("watch files") { inotify_init1(Int32(IN_CLOEXEC | IN_NONBLOCK)) })
  }

  package func add(_ path: String, for kind: Kind) throws(SystemError) {
    let mask = UInt32(kind == .newEntry ? IN_CREATE : IN_MODIFY)
    let watch = try check("watch \(path)") {
      inotify_add_watch(descriptor.number, path.rawCString, mask)
    }
    paths[watch] = path
  }

  /// The paths that have had an event since the last call.
  @discardableResult
  package func take() -> Set<String> {
    var buffer = [UInt8](repeating: 0, count: 4096)
    var found: Set<String> = []
    var count = buffer.count
    // A buffer that is less than half full has had all there was.
    while count > buffer.count / 2 {
      count = read(descriptor.number, &buffer, buffer.count)
      for event in buffer.prefix(max(count, 0)).inotifyEvents {
        if let path = paths[event.watch] { found.insert(path) }
      }
    }
    return found
  }
}

extension ArraySlice<UInt8> {
  /// What an inotify descriptor has given.
  var inotifyEvents: [(watch: Int32, mask: UInt32, name: String)] {
    var (rest, events) = (self, [(watch: Int32, mask: UInt32, name: String)]())
    while !rest.isEmpty {
      let event = rest.withUnsafeBytes { $0.loadUnaligned(as: inotify_event.self) }
      rest = rest.dropFirst(MemoryLayout<inotify_event>.size)
      events.append(
        (event.wd, event.mask, String(bytes: rest.prefix(Int(event.len)).prefix { $0 != 0 })))
      rest = rest.dropFirst(Int(event.len))
    }
    return events
  }
}

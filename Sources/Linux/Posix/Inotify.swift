import CLinux
import Glibc

/// One inotify instance, whose reads never block.
package final class Inotify {
  package struct Event {
    package let watch: Int32
    let mask: UInt32
    /// Empty if it is about the watched thing itself.
    let name: String
  }

  private static let bufferSize = 4096
  package static let newEntry = UInt32(IN_CREATE)
  package static let written = UInt32(IN_MODIFY)

  package let descriptor: Descriptor

  package init() throws(SystemError) {
    descriptor = Descriptor(
      owning: try check("watch files") { inotify_init1(Int32(IN_CLOEXEC | IN_NONBLOCK)) })
  }

  @discardableResult
  package func add(_ path: String, mask: UInt32) throws(SystemError) -> Int32 {
    try check("watch \(path)") { inotify_add_watch(descriptor.number, path.rawCString, mask) }
  }

  func remove(_ watch: Int32) { inotify_rm_watch(descriptor.number, watch) }

  package func takeEvents() -> [Event] {
    var buffer = [UInt8](repeating: 0, count: Self.bufferSize)
    var events: [Event] = []
    var count = buffer.count
    // A buffer that is less than half full has had all there was.
    while count > buffer.count / 2 {
      count = read(descriptor.number, &buffer, buffer.count)
      var rest = buffer.prefix(max(count, 0))
      while !rest.isEmpty {
        let event = rest.withUnsafeBytes { $0.loadUnaligned(as: inotify_event.self) }
        rest = rest.dropFirst(MemoryLayout<inotify_event>.size)
        let name = String(bytes: rest.prefix(Int(event.len)).prefix { $0 != 0 })
        events.append(Event(watch: event.wd, mask: event.mask, name: name))
        rest = rest.dropFirst(Int(event.len))
      }
    }
    return events
  }
}

import CLinux
import Glibc

/// An open file descriptor, closed with its last reference.
package final class Descriptor: Sendable {
  package let number: Int32

  package init(owning number: Int32) { self.number = number }

  deinit { close(number) }

  package convenience init(path: String, flags: Int32, mode: mode_t = 0o644) throws(SystemError) {
    self.init(
      owning: try check("open \(path)") {
        open(path.rawCString, flags | O_CLOEXEC | O_NOCTTY, mode)
      })
  }

  package static func null() throws(SystemError) -> Descriptor {
    try Descriptor(path: "/dev/null", flags: O_RDWR)
  }

  /// A copy of ours, for a child.
  package static func standardError() throws(SystemError) -> Descriptor {
    Descriptor(
      owning: try check("copy standard error") { fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3) })
  }

  /// A file in memory to collect a child's output. Unlike a pipe, it neither blocks nor kills a
  /// writer that outlives us.
  package static func scratchFile() throws(SystemError) -> Descriptor {
    let file = Descriptor(owning: try check("create a scratch file") { linux_memfd("output") })
    try check("create a scratch file") { fcntl(file.number, F_SETFL, O_APPEND) }
    return file
  }

  /// Reads from `offset` to the end, or until it has `limit` bytes.
  package func read(from offset: Int = 0, limit: Int, name: String = "a file")
    throws(SystemError) -> [UInt8]
  {
    var bytes: [UInt8] = []
    var chunk = [UInt8](repeating: 0, count: min(limit, 8192))
    while bytes.count < limit {
      let wanted = min(chunk.count, limit - bytes.count)
      let count = try check("read \(name)") { pread(number, &chunk, wanted, offset + bytes.count) }
      if count == 0 { break }
      bytes += chunk[..<count]
    }
    return bytes
  }

  package func write(_ bytes: [UInt8], name: String = "a file") throws(SystemError) {
    try Self.write(bytes, to: number, name: name)
  }

  package static func write(_ bytes: [UInt8], to number: Int32, name: String) throws(SystemError) {
    var written = 0
    while written < bytes.count {
      written += try check("write \(name)") {
        bytes[written...].withUnsafeBytes { Glibc.write(number, $0.baseAddress, $0.count) }
      }
    }
  }

  /// Waits until no other process has this lock, and holds it until the descriptor is closed.
  package convenience init(lockingFolder path: String, patience: Duration) throws(SystemError) {
    try self.init(path: path, flags: O_RDONLY | O_DIRECTORY)
    let isLocked = EventLoop().keepAsking(atMost: patience) {
      flock(number, LOCK_EX | LOCK_NB) == 0
    }
    if !isLocked { throw SystemError(EWOULDBLOCK, "lock \(path)") }
  }

  /// Also for the children that have inherited it.
  package func unlock() { flock(number, LOCK_UN) }
}

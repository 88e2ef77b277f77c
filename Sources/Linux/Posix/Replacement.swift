import CLinux
import Glibc

/// New contents for a file, written beside it and then renamed over it, so that a reader or a
/// crash meets either the old contents or the new.
package final class Replacement {
  private let path: String
  private let temporary: String
  private let file: Descriptor
  private var isInPlace = false

  /// Writes the contents without putting them in place. A symlink at `path` is followed, and kept.
  /// `mode` is for a new file: one that exists keeps its permissions and extended attributes.
  package init(_ bytes: [UInt8], for path: String, mode: mode_t = 0o644) throws(SystemError) {
    self.path = Files.destination(of: path)
    temporary = Self.temporaryPrefix(for: self.path) + String(getpid())
    let flags = O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW
    if let file = try? Descriptor(path: temporary, flags: flags, mode: mode) {
      self.file = file
    } else {
      try Files.createFolder(self.path.parentPath, durably: true)
      file = try Descriptor(path: temporary, flags: flags, mode: mode)
    }
    linux_copy_permissions(self.path.rawCString, file.number)
    try file.write(bytes, name: self.path)
  }

  deinit {
    if !isInPlace { unlink(temporary.rawCString) }
  }

  /// If `durably`, returns only once the contents would survive a power loss.
  package func commit(durably: Bool) throws(SystemError) {
    if durably { try check("flush \(path)") { fsync(file.number) } }
    try Files.move(temporary, to: path)
    isInPlace = true
    if durably { try Files.synchronize(folder: path.parentPath) }
  }

  /// Removes what processes that were killed in mid-write left beside `path`.
  package static func removeLeftovers(of path: String) {
    let prefix = temporaryPrefix(for: Files.destination(of: path))
    for name in Files.names(in: prefix.parentPath) where name.hasPrefix(prefix.baseName) {
      if let pid = pid_t(name.dropFirst(prefix.baseName.count)), kill(pid, 0) != 0, errno == ESRCH {
        unlink("\(prefix.parentPath)/\(name)".rawCString)
      }
    }
  }

  static func temporaryPrefix(for path: String) -> String {
    "\(path.parentPath)/.\(path.baseName).new-"
  }
}

extension Files {
  package static func replace(
    _ path: String, with bytes: [UInt8], mode: mode_t = 0o644, durably: Bool = true
  ) throws(SystemError) {
    try Replacement(bytes, for: path, mode: mode).commit(durably: durably)
  }

  /// Makes `path` a symlink to `target`, with no moment at which it is missing.
  package static func replaceLink(_ path: String, target: String) throws(SystemError) {
    let temporary = Replacement.temporaryPrefix(for: path) + String(getpid())
    try createFolder(path.parentPath)
    unlink(temporary.rawCString)
    try check("create a link beside \(path)") { symlink(target.rawCString, temporary.rawCString) }
    defer { unlink(temporary.rawCString) }
    try move(temporary, to: path)
  }
}

import Glibc
import Posix

/// Whether a process is sandboxed, told as xdg-desktop-portal tells it.
package enum Confinement: Equatable, Sendable {
  case host
  case flatpak(String)
  case snap(String)
  /// /proc does not show it to us: it is another user's, or has made itself undumpable.
  case hidden
  case unknown(reason: String)

  /// `handle` is a pidfd for the process. With it, a reused pid cannot lend another's identity.
  package init(of pid: pid_t, handle: Descriptor? = nil) {
    do {
      self = try Self.examine(pid)
      if let handle, Process.hasEnded(handle) {
        self = .unknown(reason: "process \(pid) has ended")
      }
    } catch {
      self = .unknown(reason: error.description)
    }
  }

  private static func examine(_ pid: pid_t) throws(SystemError) -> Confinement {
    // Only with the root held open does a missing file mean an unconfined process, not a dead one.
    let root: Descriptor
    do {
      root = try Descriptor(path: "/proc/\(pid)/root", flags: O_RDONLY | O_DIRECTORY)
    } catch {
      guard error.code == EACCES || error.code == EPERM else { throw error }
      return (try? snap(pid)) ?? .hidden
    }
    defer { withExtendedLifetime(root) {} }
    let info = "/proc/self/fd/\(root.number)/.flatpak-info"
    do {
      let file = KeyFile(try Files.read(info, followingLinks: false))
      guard let name = file["Application", "name"] else {
        return .unknown(reason: "the /.flatpak-info of process \(pid) names no application")
      }
      return .flatpak(name)
    } catch {
      guard error.code == ENOENT else {
        throw SystemError(error.code, "read the /.flatpak-info of process \(pid)")
      }
    }
    return try snap(pid) ?? .host
  }

  private static func snap(_ pid: pid_t) throws(SystemError) -> Confinement? {
    try Cgroups(of: pid).snapName.map { .snap($0) }
  }
}

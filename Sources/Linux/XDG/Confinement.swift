import Glibc

/// Whether a process is sandboxed, told as xdg-desktop-portal tells it.
package enum Confinement: Hashable, Sendable {
  case host
  case flatpak(String)
  case linyaps(String)
  case snap(String)
  /// /proc does not show it to us: it is another user's, or hides in a sandbox.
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
      // After newgrp, or with a capability of its own, a program of the user's is hidden too.
      return sharesOurWorld(pid) ? .host : (try? snap(pid)) ?? .hidden
    }
    if let name = try app(in: ".flatpak-info", key: "name", under: root, of: pid) {
      return .flatpak(name)
    }
    if let id = try app(in: ".linyaps", key: "Id", under: root, of: pid) { return .linyaps(id) }
    // A classic Snap is not confined. Any other has a file system of its own.
    guard let snap = try snap(pid), !sharesOurWorld(pid) else { return .host }
    return snap
  }

  /// The app that a sandbox names in a file at its root. Nil if there is no such file.
  private static func app(in file: String, key: String, under root: Descriptor, of pid: pid_t)
    throws(SystemError) -> String?
  {
    defer { withExtendedLifetime(root) {} }
    let bytes: [UInt8]
    do {
      bytes = try Files.read("/proc/self/fd/\(root.number)/\(file)", followingLinks: false)
    } catch {
      if error.code == ENOENT { return nil }
      throw SystemError(error.code, "read the /\(file) of process \(pid)")
    }
    guard let app = KeyFile(bytes)["Application", key] else {
      throw SystemError(ENODATA, "use the /\(file) of process \(pid), which names no application")
    }
    return app
  }

  /// Whether it is the same user's, in the same mount namespace. /proc shows that to anyone, and no
  /// two namespaces have a mount of the same number.
  private static func sharesOurWorld(_ pid: pid_t) -> Bool {
    func world(of folder: String) -> [String] {
      let users = Files.text(folder + "/status")?.parts("\n").first { $0.hasPrefix("Uid:") }
      let mounts = String(bytes: (try? Files.read(folder + "/mountinfo", limit: 16 << 20)) ?? [])
      let root = mounts.parts("\n").lazy.map(\.words).first { $0.count > 4 && $0[4] == "/" }
      return [users, root?[0]].compactMap { $0 }
    }
    let theirs = world(of: "/proc/\(pid)")
    return theirs.count == 2 && theirs == world(of: "/proc/self")
  }

  private static func snap(_ pid: pid_t) throws(SystemError) -> Confinement? {
    try Cgroups(of: pid).snapName.map { .snap($0) }
  }
}

import DuskCore
import Glibc
import Posix
import XDG

/// Keeps the relay in the app's cgroup. A launcher moves only the pid that it started, and the
/// portal names an app after the unit of the process on the bus, which is the relay.
struct CgroupFollower {
  private let app: pid_t
  private var lastCheck = Duration.zero

  init(app: pid_t) { self.app = app }

  /// The kernel does not announce a move, and a timer would wake an idle relay, so this rides on
  /// the app's traffic.
  mutating func followOccasionally() {
    if EventLoop.now - lastCheck > .seconds(1) { follow() }
  }

  mutating func follow() {
    lastCheck = EventLoop.now
    guard let cgroups = try? Cgroups(of: app), cgroups.snapName == nil,
      let target = cgroups.unifiedPath, target != (try? Cgroups(of: getpid()))?.unifiedPath
    else { return }
    for root in ["/sys/fs/cgroup", "/sys/fs/cgroup/unified"]
    where Files.exists(root + "/cgroup.controllers") {
      do {
        // Process 0 stands for the writer.
        try Descriptor(path: "\(root)\(target)/cgroup.procs", flags: O_WRONLY).write(
          Array("0".utf8))
      } catch {
        Log.debug("cannot follow the app to \(target): \(error)")
      }
    }
  }
}

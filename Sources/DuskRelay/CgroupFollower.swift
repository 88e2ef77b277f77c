import DuskCore
import DuskFiles
import Glibc
import Posix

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
    guard let cgroups = Files.text("/proc/\(app)/cgroup"),
      Confinement.snapName(inCgroups: cgroups) == nil, let target = Self.unified(cgroups),
      target != Files.text("/proc/self/cgroup").flatMap(Self.unified)
    else { return }
    for root in ["/sys/fs/cgroup", "/sys/fs/cgroup/unified"]
    where Files.exists(root + "/cgroup.controllers") {
      do {
        try Descriptor(path: "\(root)\(target)/cgroup.procs", flags: O_WRONLY).write([0x30])
      } catch {
        Log.debug("cannot follow the app to \(target): \(error)")
      }
    }
  }

  private static func unified(_ cgroups: String) -> String? {
    cgroups.parts("\n").lazy.compactMap { $0.after(prefix: "0::") }.first
  }
}

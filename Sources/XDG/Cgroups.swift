import Posix
import Text

/// Where a process stands among the control groups, which systemd names after its units.
package struct Cgroups {
  private let groups: [(controller: String, path: String)]

  /// From the text of /proc/PID/cgroup.
  package init(_ text: String) {
    groups = text.parts("\n").compactMap { line in
      line.cut(at: ":")?.after.cut(at: ":").map { (controller: $0.before, path: $0.after) }
    }
  }

  package init(of pid: Int32) throws(SystemError) {
    self.init(String(bytes: try Files.read("/proc/\(pid)/cgroup")))
  }

  /// The path in the unified hierarchy.
  package var unifiedPath: String? { groups.first { $0.controller.isEmpty }?.path }

  /// snapd names a snap's cgroup `snap.NAME.APP...`.
  package var snapName: String? {
    for group in groups where ["", "freezer", "name=systemd"].contains(group.controller) {
      for name in group.path.parts("/") {
        if let rest = name.after(prefix: "snap.") { return rest.parts(".").first ?? "" }
      }
    }
    return nil
  }
}

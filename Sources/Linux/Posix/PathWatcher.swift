import CLinux
import Glibc

/// Reports when the files at some paths may have changed: by a write, a rename, a swapped
/// symlink anywhere on the way, or a folder that comes into being. It stops when released.
///
/// It watches the things on the way and not their folders, so that a busy neighbour causes no
/// wakeups. Only the folder of something missing has to be watched whole.
package final class PathWatcher {
  /// Editors save in several steps.
  private static let settlingTime = Duration.milliseconds(50)
  private static let vanishing = UInt32(IN_DELETE_SELF | IN_MOVE_SELF)
  private static let appearing = UInt32(IN_CREATE | IN_MOVED_TO)
  private static let changing = vanishing | UInt32(IN_ATTRIB | IN_CLOSE_WRITE)

  private let inotify: Inotify
  private let paths: [String]
  /// For each watch, the names in it that matter. An event about the thing itself has none.
  private var watches: [Int32: Set<String>] = [:]
  private var inotifyWatch: EventLoop.Watch?
  private var settlingTimer: EventLoop.Timer?

  package init(_ paths: [String], on loop: EventLoop, onChange: @escaping () -> Void)
    throws(SystemError)
  {
    self.paths = paths
    inotify = try Inotify()
    arm()
    inotifyWatch = loop.watch(inotify.descriptor.number) { [unowned self, unowned loop] _ in
      guard inotify.takeEvents().contains(where: matters), settlingTimer == nil else { return }
      settlingTimer = loop.after(Self.settlingTime) { [unowned self] in
        settlingTimer = nil
        arm()
        onChange()
      }
    }
  }

  private func arm() {
    for watch in watches.keys { inotify.remove(watch) }
    watches = [:]
    paths.forEach(walk)
  }

  private func walk(_ path: String) {
    var folder = ""
    var rest = path.parts("/")
    var links = 0
    while !rest.isEmpty, links < 40 {
      let name = rest.removeFirst()
      let current = "\(folder)/\(name)"
      if !Files.exists(current) {
        add(folder + "/", Self.appearing, name: name)
        // It may have appeared before the watch did.
        if !Files.exists(current) { return }
      }
      let isFolder = Files.kind(of: current, followingLinks: false) == .folder
      add(current, isFolder ? Self.vanishing : Self.changing)
      if let target = Files.linkTarget(current) {
        rest = target.parts("/") + rest
        links += 1
        if target.hasPrefix("/") { folder = "" }
      } else {
        folder = current
      }
    }
  }

  private func add(_ path: String, _ mask: UInt32, name: String = "") {
    do {
      let watch = try inotify.add(path, mask: mask | UInt32(IN_DONT_FOLLOW | IN_MASK_ADD))
      watches[watch, default: []].insert(name)
    } catch {
      if error.code == ENOSPC {
        Log.warning("cannot watch \(path); raise the sysctl fs.inotify.max_user_watches")
      }
    }
  }

  private func matters(_ event: Inotify.Event) -> Bool {
    event.mask & UInt32(IN_Q_OVERFLOW) != 0 || watches[event.watch]?.contains(event.name) == true
  }
}

import CAdwaita
import Linux

/// Runs an `EventLoop` inside GLib's main loop, for the life of the process.
final class LoopSource {
  /// C's callbacks can capture nothing. Only the main thread runs these.
  nonisolated(unsafe) private static var attached: LoopSource?

  private let loop: EventLoop
  private var tags: [gpointer] = []
  private var interests: [Int32: EventLoop.Events] = [:]

  private init(_ loop: EventLoop) { self.loop = loop }

  static func attach(_ loop: EventLoop) {
    attached = LoopSource(loop)
    let functions = UnsafeMutablePointer<GSourceFuncs>.allocate(capacity: 1)
    functions.initialize(to: GSourceFuncs())
    functions.pointee.prepare = { source, timeout in
      guard let ours = LoopSource.attached else { return 0 }
      ours.updateDescriptors(of: source)
      timeout?.pointee = ours.loop.timeout
      return ours.loop.timeout == 0 ? 1 : 0
    }
    functions.pointee.dispatch = { _, _, _ in
      LoopSource.attached?.loop.runOnce(sleeping: false)
      return 1
    }
    g_source_attach(g_source_new(functions, guint(MemoryLayout<GSource>.size)), nil)
  }

  private func updateDescriptors(of source: UnsafeMutablePointer<GSource>?) {
    guard loop.interests != interests else { return }
    interests = loop.interests
    for tag in tags { g_source_remove_unix_fd(source, tag) }
    tags = interests.map { g_source_add_unix_fd(source, $0, GIOCondition(UInt32($1.rawValue))) }
  }
}

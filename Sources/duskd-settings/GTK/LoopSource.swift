import CAdwaita
import Linux

/// Runs an `EventLoop` inside GLib's main loop, for the life of the process.
final class LoopSource {
  private let loop: EventLoop
  private var tags: [gpointer] = []
  private var interests: [Int32: EventLoop.Events] = [:]

  private init(_ loop: EventLoop) { self.loop = loop }

  static func attach(_ loop: EventLoop) {
    let functions = UnsafeMutablePointer<GSourceFuncs>.allocate(capacity: 1)
    functions.initialize(to: GSourceFuncs())
    functions.pointee.prepare = { source, timeout in
      let ours = LoopSource.behind(source)
      ours.updateDescriptors(of: source)
      timeout?.pointee = ours.loop.timeout
      return ours.loop.timeout == 0 ? 1 : 0
    }
    functions.pointee.dispatch = { source, _, _ in
      LoopSource.behind(source).loop.runOnce(sleeping: false)
      return 1
    }
    let source = g_source_new(
      functions, guint(MemoryLayout<GSource>.stride + MemoryLayout<LoopSource>.size))
    slot(of: source)?.initialize(to: LoopSource(loop))
    g_source_attach(source, nil)
  }

  /// GLib leaves room for our own data behind its struct.
  private static func slot(of source: UnsafeMutablePointer<GSource>?) -> UnsafeMutablePointer<
    LoopSource
  >? {
    source.map { UnsafeMutableRawPointer($0 + 1).assumingMemoryBound(to: LoopSource.self) }
  }

  private static func behind(_ source: UnsafeMutablePointer<GSource>?) -> LoopSource {
    guard let ours = slot(of: source)?.pointee else { preconditionFailure("GLib names the source") }
    return ours
  }

  private func updateDescriptors(of source: UnsafeMutablePointer<GSource>?) {
    guard loop.interests != interests else { return }
    interests = loop.interests
    for tag in tags { g_source_remove_unix_fd(source, tag) }
    tags = interests.map { g_source_add_unix_fd(source, $0, GIOCondition(UInt32($1.rawValue))) }
  }
}

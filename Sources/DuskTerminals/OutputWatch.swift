import Linux

/// Finds a moment at which a write to a pty cuts no sequence of the program inside. That cannot be seen
/// from here, so it goes by silence.
final class OutputWatch {
  enum Finding { case pauses, mayGoOn, writes }

  /// Longer than the gaps in a picture that comes over a network, and shorter than those between an
  /// animation's frames.
  private static let pause = Duration.milliseconds(12)
  /// After this much silence, even a program that is at work has finished its sequence.
  private static let longPause = Duration.milliseconds(100)
  /// Some programs write through this, which does not say to which terminal.
  private static let controllingTerminal = "/dev/tty"

  let events = try? Inotify()
  private let start: Duration
  private var paths: [Int32: String] = [:]
  private var written: Set<String> = []

  init(_ ptys: [Pty]) {
    for path in ptys.map(\.path) + [Self.controllingTerminal] {
      if let watch = try? events?.add(path, mask: Inotify.written) { paths[watch] = path }
    }
    start = EventLoop.now
  }

  /// Call it before each round of looks.
  func wait() { EventLoop().run(atMost: Self.pause) { false } }

  /// Write straight afterwards.
  func look(at pty: Pty) -> Finding {
    let isAtWork = pty.isProgramAtWork
    written.formUnion(events?.takeEvents().compactMap { paths[$0.watch] } ?? [])
    if written.contains(pty.path) { return .writes }
    let isUnsure = isAtWork || written.contains(Self.controllingTerminal)
    return isUnsure && EventLoop.now - start < Self.longPause ? .mayGoOn : .pauses
  }
}

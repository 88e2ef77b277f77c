import Posix

/// One connection of the app, joined to one of its own to the bus.
final class Link {
  /// Links take turns on one thread, so they can share what they read into.
  final class ReadBuffer {
    var bytes = [UInt8](repeating: 0, count: 128 << 10)
  }

  /// A socket, with the stream of what is read from it.
  private final class Side {
    let origin: Stream.Origin
    let socket: Socket
    var stream: Stream
    var watch: EventLoop.Watch?
    var hasEnded = false

    init(_ origin: Stream.Origin, _ socket: Socket) {
      self.origin = origin
      self.socket = socket
      stream = Stream(from: origin)
    }

    var isDrained: Bool { hasEnded && stream.outbox.segments.isEmpty }
  }

  var onActivity: () -> Void = {}
  var onEnd: () -> Void = {}

  private let app: Side
  private let bus: Side
  private let buffer: ReadBuffer
  private var rewriter = Rewriter()

  init(app appSocket: Socket, bus busSocket: Socket, buffer: ReadBuffer, loop: EventLoop) {
    (app, bus) = (Side(.app, appSocket), Side(.bus, busSocket))
    self.buffer = buffer
    for side in [app, bus] {
      side.watch = loop.watch(side.socket.descriptor.number) { [weak self, unowned side] events in
        guard let self else { return }
        if events != .writable, side.watch?.events.contains(.readable) == true { read(side) }
        advance()
      }
    }
  }

  func adopt(_ opinion: Opinion) {
    rewriter.opinion = opinion
    advance()
  }

  private func read(_ side: Side) {
    if side === app { onActivity() }
    do {
      let (count, descriptors) = try side.socket.receive(into: &buffer.bytes)
      rewriter.origin = side.origin
      side.stream.receive(buffer.bytes[..<count], descriptors: descriptors, filter: &rewriter)
      if side.stream.isFlooded { Log.warning("closing a connection that sends stray descriptors") }
      side.hasEnded = count == 0 || side.stream.isFlooded
    } catch {
      side.hasEnded = !error.wouldBlock
    }
  }

  private func advance() {
    flush(app, to: bus)
    flush(bus, to: app)
    // While the app does not read, its signals wait, and only the newest value is sent.
    if bus.stream.isBetweenMessages, !bus.stream.outbox.isFull {
      bus.stream.outbox.append(rewriter.takeSignals()[...])
      flush(bus, to: app)
    }
    if bus.isDrained {
      for side in [app, bus] { side.watch = nil }
      return onEnd()
    }
    // The bus hangs up in turn, once it has read the app's last words.
    if app.isDrained { bus.socket.finishSending() }
    updateWatch(of: app, other: bus)
    updateWatch(of: bus, other: app)
  }

  private func flush(_ source: Side, to destination: Side) {
    do {
      try source.stream.outbox.flush(to: destination.socket)
    } catch {
      // The destination has gone, but what it sent before is still to be read and passed on.
      source.stream.outbox = Outbox()
      if !error.isBrokenPipe {
        Log.warning("closing a connection: \(error)")
        (app.hasEnded, bus.hasEnded) = (true, true)
      }
    }
  }

  private func updateWatch(of side: Side, other: Side) {
    var events: EventLoop.Events = side.hasEnded || side.stream.outbox.isFull ? [] : .readable
    if !other.stream.outbox.segments.isEmpty { events.insert(.writable) }
    side.watch?.events = events
  }
}

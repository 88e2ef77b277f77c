import Linux

/// The portal's connection, joined through the filter to the front's own to the bus.
final class ProxiedConnection {
  /// A socket, with the stream of what is read from it.
  private final class End {
    let socket: Socket
    var stream: Stream
    var watch: EventLoop.Watch?
    var hasEnded = false

    init(_ side: Side, _ socket: Socket) {
      self.socket = socket
      stream = Stream(from: side)
    }

    var isDrained: Bool { hasEnded && stream.outbox.segments.isEmpty }
  }

  /// The client has hung up, and the bus has not heard of that yet.
  private let onClientEnd: () -> Void
  private var filter = FrontFilter(clock: { EventLoop.now }, log: Log.warning)
  private let client: End
  private let bus: End
  private var buffer = [UInt8](repeating: 0, count: 32 << 10)

  init(client: Socket, bus: Socket, onClientEnd: @escaping () -> Void) {
    self.client = End(.client, client)
    self.bus = End(.bus, bus)
    self.onClientEnd = onClientEnd
  }

  /// Returns once the bus has hung up, and the client has had its last words.
  func run(on loop: EventLoop) {
    for end in [client, bus] {
      end.watch = loop.watch(end.socket.descriptor.number) { [unowned self, unowned end] events in
        if events != .writable, end.watch?.events.contains(.readable) == true { read(end) }
        advance()
        // Only now, so that no app waits for it.
        if exchange(&end.stream.hasDecodedMuch, with: false) { Process.releaseFreeMemory() }
      }
    }
    var alarm: (time: Duration, timer: EventLoop.Timer)?
    while !bus.isDrained {
      if case let deadline = filter.nextDeadline, deadline != alarm?.time {
        alarm = deadline.map { ($0, loop.after($0 - EventLoop.now, timePassed)) }
      }
      loop.runOnce()
    }
  }

  private func timePassed() {
    filter.timePassed()
    advance()
  }

  private func read(_ end: End) {
    do {
      let (count, descriptors) = try end.socket.receive(into: &buffer)
      end.stream.receive(buffer[..<count], descriptors: descriptors, filter: &filter)
      if end.stream.isFlooded { Log.warning("closing a connection that sends stray descriptors") }
      end.hasEnded = count == 0 || end.stream.isFlooded
    } catch {
      end.hasEnded = !error.wouldBlock
    }
    if end === client, end.hasEnded { onClientEnd() }
  }

  private func advance() {
    sendToBus()
    flush(bus, to: client)
    // The bus hangs up in turn, once it has read the client's last words.
    if client.isDrained { bus.socket.finishSending() }
    updateWatch(of: client, other: bus)
    updateWatch(of: bus, other: client)
  }

  private func sendToBus() {
    flush(client, to: bus)
    guard client.stream.isBetweenMessages, !client.stream.outbox.isFull else { return }
    client.stream.outbox.append(filter.takeMessages()[...])
    flush(client, to: bus)
  }

  private func flush(_ source: End, to destination: End) {
    do {
      try source.stream.outbox.flush(to: destination.socket)
    } catch {
      // The destination has gone, but what it sent before is still to be read and passed on.
      source.stream.outbox = Outbox()
      if !error.isBrokenPipe {
        Log.warning("closing a connection: \(error)")
        client.hasEnded = true
        bus.hasEnded = true
      }
    }
  }

  private func updateWatch(of end: End, other: End) {
    let isHeldBack =
      end.stream.outbox.isFull || end === bus && !client.hasEnded && filter.hasBacklog
    var events: EventLoop.Events = end.hasEnded || isHeldBack ? [] : .readable
    if !other.stream.outbox.segments.isEmpty { events.insert(.writable) }
    end.watch?.events = events
  }
}

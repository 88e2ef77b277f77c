import Linux

/// One connection of a client, joined through a filter to one of the proxy's own to the bus.
package final class ProxiedConnection<Filter: MessageFilter> {
  /// A socket, with the stream of what is read from it.
  private final class End {
    let side: Side
    let socket: Socket
    var stream: Stream
    var watch: EventLoop.Watch?
    var hasEnded = false

    init(_ side: Side, _ socket: Socket) {
      self.side = side
      self.socket = socket
      stream = Stream(from: side)
    }

    var isDrained: Bool { hasEnded && stream.outbox.segments.isEmpty }
  }

  /// The client has hung up, and the bus has not heard of that yet.
  package var onClientEnd: () -> Void = {}
  package var onEnd: () -> Void = {}
  package private(set) var filter: Filter

  private let client: End
  private let bus: End
  private var buffer = [UInt8](repeating: 0, count: 128 << 10)

  package init(client: Socket, bus: Socket, filter: Filter, loop: EventLoop) {
    self.client = End(.client, client)
    self.bus = End(.bus, bus)
    self.filter = filter
    for end in [self.client, self.bus] {
      end.watch = loop.watch(end.socket.descriptor.number) { [weak self, unowned end] events in
        guard let self else { return }
        if events != .writable, end.watch?.events.contains(.readable) == true { read(end) }
        advance()
      }
    }
  }

  /// Changes the filter, and sends whatever it then has to say.
  package func updateFilter(_ change: (inout Filter) -> Void) {
    change(&filter)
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
    forward(from: client, to: bus)
    forward(from: bus, to: client)
    if bus.isDrained {
      client.watch = nil
      bus.watch = nil
      return onEnd()
    }
    // The bus hangs up in turn, once it has read the client's last words.
    if client.isDrained { bus.socket.finishSending() }
    updateWatch(of: client, other: bus)
    updateWatch(of: bus, other: client)
  }

  private func forward(from source: End, to destination: End) {
    flush(source, to: destination)
    guard source.stream.isBetweenMessages, !source.stream.outbox.isFull else { return }
    source.stream.outbox.append(filter.takeMessages(for: destination.side)[...])
    flush(source, to: destination)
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

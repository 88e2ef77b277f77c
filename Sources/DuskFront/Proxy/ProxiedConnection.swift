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
  var onClientEnd: () -> Void = {}
  var onEnd: () -> Void = {}
  private(set) var filter: FrontFilter

  private let client: End
  private let bus: End
  private var buffer = [UInt8](repeating: 0, count: 128 << 10)

  init(client: Socket, bus: Socket, filter: FrontFilter, loop: EventLoop) {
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
  func updateFilter(_ change: (inout FrontFilter) -> Void) {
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
    sendToBus()
    flush(bus, to: client)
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

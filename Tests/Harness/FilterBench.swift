import DBus
import DuskFront

/// Feeds whole messages through a filter and both of its streams, with no sockets.
package struct FilterBench<Filter: MessageFilter> {
  package var filter: Filter
  private var streams: [Side: Stream] = [:]

  package init(_ filter: Filter) {
    self.filter = filter
    for (side, greeting) in [(Side.client, "\0AUTH\r\nBEGIN\r\n"), (.bus, "OK 1\r\n")] {
      var stream = Stream(from: side)
      stream.receive(Array(greeting.utf8)[...], descriptors: [], filter: &self.filter)
      streams[side] = stream
    }
  }

  /// What the other side gets in the message's place.
  @discardableResult
  package mutating func send(
    _ message: Message, from origin: Side, sender: BusName? = nil, serial: UInt32 = 7
  ) -> [Message] {
    let bytes = message.wire(from: sender, serial: serial) ?? []
    streams[origin]?.outbox = Outbox()
    streams[origin]?.receive(bytes[...], descriptors: [], filter: &filter)
    return Message.all(in: streams[origin]?.outbox.segments.flatMap(\.bytes) ?? [])
  }
}

extension FilterBench<FrontFilter> {
  /// What the filter has to say by itself.
  package mutating func take() -> [Message] {
    Message.all(in: filter.takeMessages())
  }
}

extension Message {
  /// Those that these bytes hold.
  package static func all(in bytes: [UInt8]) -> [Message] {
    var messages: [Message] = []
    var rest = bytes[...]
    while !rest.isEmpty, let length = Header.lengths(rest[...])?.total {
      if let message = Message(wire: Array(rest.prefix(length))) { messages.append(message) }
      rest = rest.dropFirst(length)
    }
    return messages
  }
}

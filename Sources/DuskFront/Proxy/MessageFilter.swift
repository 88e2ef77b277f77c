/// The two ends of a proxied connection.
package enum Side: Sendable {
  /// The program that takes the proxy for the bus.
  case client
  case bus
}

/// Picks the messages that are worth decoding, rewrites them, and adds messages of its own.
package protocol MessageFilter {
  mutating func wants(_ header: Header, from origin: Side) -> Bool
  /// Returns the bytes to send in its place.
  mutating func rewrite(_ message: [UInt8], from origin: Side) -> [UInt8]
  /// Whole messages to send to the bus now. It is asked only when they can go, so a reader that is behind gets
  /// the newest and not a backlog.
  mutating func takeMessages() -> [UInt8]
  /// Whether so many of its own messages wait that nothing more should be read from the bus.
  var hasBacklog: Bool { get }
}

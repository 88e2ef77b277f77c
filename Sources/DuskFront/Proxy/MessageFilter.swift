/// The two ends of a proxied connection.
package enum Side: Sendable {
  /// The program that takes the proxy for the bus.
  case client
  case bus
}

/// Picks the messages that are worth decoding, and rewrites them.
package protocol MessageFilter {
  mutating func wants(_ header: Header, from origin: Side) -> Bool
  /// Returns the bytes to send in its place.
  mutating func rewrite(_ message: [UInt8], from origin: Side) -> [UInt8]
}

import DBus

/// The front's own messages to the bus. They travel on the portal's connection, so they bear its
/// name, and what the bus says in return is in order with the apps' calls.
struct OwnMessages {
  /// The portal counts its messages from 1, and never gets this far.
  static let firstSerial: UInt32 = 0xf000_0000
  private static let limit = 1 << 20

  private var bytes: [UInt8] = []
  private var lastSerial = firstSerial

  var isFull: Bool { bytes.count > Self.limit }

  /// Returns the message's serial.
  @discardableResult
  mutating func post(_ message: Message?) -> UInt32 {
    lastSerial = lastSerial == .max ? Self.firstSerial : lastSerial + 1
    bytes += message?.wire(from: nil, serial: lastSerial) ?? []
    return lastSerial
  }

  mutating func post(wire message: [UInt8]) { bytes += message }

  mutating func take() -> [UInt8] {
    defer { bytes = [] }
    return bytes
  }
}

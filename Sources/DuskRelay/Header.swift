/// What the relay needs from the start of a D-Bus message, read in place.
///
/// libdbus can only read a message whole, and the relay must not buffer one of 128 MiB.
package struct Header {
  static let fixedLength = 16

  let kind: UInt8
  let expectsReply: Bool
  let serial: UInt32
  private(set) var replySerial: UInt32?
  /// Nil if the fields could not be read to their end.
  private(set) var descriptorCount: Int?
  private(set) var interface: ArraySlice<UInt8> = []
  private(set) var member: ArraySlice<UInt8> = []
  private(set) var destination: ArraySlice<UInt8> = []
  private(set) var path: ArraySlice<UInt8> = []

  /// From the first `fixedLength` bytes. Nil if they cannot start a message.
  static func lengths(_ bytes: [UInt8]) -> (header: Int, total: Int)? {
    guard bytes[0] == UInt8(ascii: "l") || bytes[0] == UInt8(ascii: "B"), bytes[3] == 1 else {
      return nil
    }
    let (body, fields) = (number(bytes, at: 4), number(bytes, at: 12))
    guard body <= 1 << 27, fields <= 1 << 26 else { return nil }
    let header = fixedLength + (Int(fields) + 7) & ~7
    return (header, header + Int(body))
  }

  /// `bytes` is the whole header, for which `lengths` was not nil.
  init(_ bytes: [UInt8]) {
    kind = bytes[1]
    expectsReply = bytes[2] & 1 == 0
    serial = Self.number(bytes, at: 8)
    let end = Self.fixedLength + Int(Self.number(bytes, at: 12))
    var (offset, descriptors) = (Self.fixedLength, 0)
    while offset < end {
      // A field is its code, a signature of one letter, and a value.
      guard offset + 5 <= end, bytes[offset + 1] == 1 else { return }
      let (code, type) = (bytes[offset], bytes[offset + 2])
      offset += 4
      if type == UInt8(ascii: "g") {
        offset += Int(bytes[offset]) + 2
      } else {
        guard offset + 4 <= end else { return }
        let number = Self.number(bytes, at: offset)
        offset += 4
        if type == UInt8(ascii: "u") {
          if code == 5 { replySerial = number }
          if code == 9 { descriptors = Int(clamping: number) }
        } else {
          guard type == UInt8(ascii: "s") || type == UInt8(ascii: "o"), number < end - offset
          else { return }
          let text = bytes[offset..<offset + Int(number)]
          if code == 1 { path = text }
          if code == 2 { interface = text }
          if code == 3 { member = text }
          if code == 6 { destination = text }
          offset += text.count + 1
        }
      }
      offset = (offset + 7) & ~7
    }
    descriptorCount = descriptors
  }

  private static func number(_ bytes: [UInt8], at offset: Int) -> UInt32 {
    let value = bytes[offset..<offset + 4].reduce(0) { $0 << 8 | UInt32($1) }
    return bytes[0] == UInt8(ascii: "B") ? value : value.byteSwapped
  }
}

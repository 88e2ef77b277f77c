import DBus

/// What a filter needs from the start of a D-Bus message, read in place.
///
/// libdbus can only read a message whole, and a proxy must not buffer one of 128 MiB.
package struct Header {
  /// Where the parts of the fixed start of every message are.
  private enum Offset {
    static let byteOrder = 0
    static let kind = 1
    static let protocolVersion = 3
    static let bodyLength = 4
    static let fieldsLength = 12
  }

  private enum Field: UInt8 {
    case path = 1
    case interface = 2
    case replySerial = 5
    case destination = 6
    case sender = 7
    case descriptorCount = 9
  }

  static let fixedLength = 16
  private static let littleEndian = UInt8(ascii: "l")
  private static let bigEndian = UInt8(ascii: "B")
  private static let protocolVersion: UInt8 = 1
  /// The specification's limits on a message, and on an array such as that of the fields.
  private static let longestBody = 1 << 27
  private static let longestFields = 1 << 26

  package let kind: Message.Kind?
  package private(set) var replySerial: UInt32?
  /// Nil if the fields could not be read to their end.
  private(set) var descriptorCount: Int?
  package private(set) var interface: ArraySlice<UInt8> = []
  package private(set) var destination: ArraySlice<UInt8> = []
  package private(set) var sender: ArraySlice<UInt8> = []
  package private(set) var path: ArraySlice<UInt8> = []

  static func canStartMessage(_ byte: UInt8) -> Bool { byte == littleEndian || byte == bigEndian }

  /// From the first `fixedLength` bytes. Nil if they cannot start a message.
  package static func lengths(_ bytes: ArraySlice<UInt8>) -> (header: Int, total: Int)? {
    let start = bytes.startIndex
    guard canStartMessage(bytes[start + Offset.byteOrder]),
      bytes[start + Offset.protocolVersion] == protocolVersion
    else { return nil }
    let body = Int(number(bytes, at: Offset.bodyLength))
    let fields = Int(number(bytes, at: Offset.fieldsLength))
    guard body <= longestBody, fields <= longestFields else { return nil }
    let header = fixedLength + aligned(fields)
    return (header, header + body)
  }

  /// `bytes` starts with the whole header, for which `lengths` was not nil.
  init(_ bytes: ArraySlice<UInt8>) {
    func byte(at offset: Int) -> UInt8 { bytes[bytes.startIndex + offset] }
    kind = Message.Kind(rawValue: Int32(byte(at: Offset.kind)))
    let end = Self.fixedLength + Int(Self.number(bytes, at: Offset.fieldsLength))
    var offset = Self.fixedLength
    var descriptors = 0
    while offset < end {
      // A field is its code, a signature (length 1, a letter, NUL), and a value.
      guard offset + 5 <= end, byte(at: offset + 1) == 1 else { return }
      let field = Field(rawValue: byte(at: offset))
      let type = Unicode.Scalar(byte(at: offset + 2))
      offset += 4
      switch type {
      case "g":
        // A length of one byte, the text, and NUL.
        offset += 1 + Int(byte(at: offset)) + 1
      case "u" where offset + 4 <= end:
        let number = Self.number(bytes, at: offset)
        if field == .replySerial { replySerial = number }
        if field == .descriptorCount { descriptors = Int(number) }
        offset += 4
      case "s" where offset + 4 <= end, "o" where offset + 4 <= end:
        let start = offset + 4
        let length = Int(Self.number(bytes, at: offset))
        guard start + length < end else { return }
        store(bytes[bytes.startIndex + start..<bytes.startIndex + start + length], as: field)
        offset = start + length + 1
      default:
        return
      }
      offset = Self.aligned(offset)
    }
    descriptorCount = descriptors
  }

  private mutating func store(_ text: ArraySlice<UInt8>, as field: Field?) {
    switch field {
    case .path: path = text
    case .interface: interface = text
    case .destination: destination = text
    case .sender: sender = text
    case .replySerial, .descriptorCount, nil: break
    }
  }

  /// Each field, and the body, starts at a multiple of eight.
  private static func aligned(_ offset: Int) -> Int { (offset + 7) & ~7 }

  private static func number(_ bytes: ArraySlice<UInt8>, at offset: Int) -> UInt32 {
    let start = bytes.startIndex
    var value: UInt32 = 0
    for index in start + offset..<start + offset + 4 { value = value << 8 | UInt32(bytes[index]) }
    return bytes[start + Offset.byteOrder] == bigEndian ? value : value.byteSwapped
  }
}

extension Name {
  /// For comparing with a field of a `Header`.
  package var bytes: ArraySlice<UInt8> { Array(description.utf8)[...] }
}

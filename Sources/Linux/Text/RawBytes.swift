// Paths, arguments and variables are bytes. So that they can be strings here and lose nothing, a
// byte that is not UTF-8 is carried as a scalar from the end of the last private-use plane.
private let strayByteBase: UInt32 = 0x10_ff00

extension String {
  @inlinable package init(bytes: some Collection<UInt8>) {
    self.init(decoding: bytes, as: UTF8.self)
    // Each byte that cannot be decoded leaves a replacement character, which starts with this.
    if withUTF8({ $0.contains(0xef) }) { self.init(keepingStrayBytes: Array(bytes)) }
  }

  @usableFromInline init(keepingStrayBytes bytes: [UInt8]) {
    self.init()
    var rest = bytes[...]
    while let first = rest.first {
      let character = (1...4).lazy.compactMap { String(validating: rest.prefix($0), as: UTF8.self) }
        .first
      self += character ?? Unicode.Scalar(strayByteBase + UInt32(first)).map(String.init) ?? ""
      rest = rest.dropFirst(character?.utf8.count ?? 1)
    }
  }

  package init(rawCString start: UnsafePointer<CChar>) {
    let count = (0...).first { start[$0] == 0 } ?? 0
    self.init(bytes: UnsafeRawBufferPointer(start: start, count: count))
  }

  /// What a C function writes; `fill` returns how much, or less than 0 if it fails. The buffer is
  /// not `[UInt8]`: to a `char *`, Swift 6.0 passes the address of such an array's variable.
  init?(capacity: Int, filledBy fill: (inout [CChar]) -> Int) {
    var buffer = [CChar](repeating: 0, count: capacity)
    let count = fill(&buffer)
    guard count >= 0 else { return nil }
    self = buffer.withUnsafeBytes { String(bytes: $0[..<count]) }
  }

  /// What `init(bytes:)` made it from.
  package var rawBytes: [UInt8] {
    hasStrayBytes
      ? unicodeScalars.flatMap { $0.strayByte.map { [$0] } ?? Array($0.utf8) } : Array(utf8)
  }

  package var rawCString: [CChar] { rawBytes.map { CChar(truncatingIfNeeded: $0) } + [0] }

  package var hasStrayBytes: Bool {
    utf8.contains(0xf4) && unicodeScalars.contains { $0.strayByte != nil }
  }
}

extension Unicode.Scalar {
  package var strayByte: UInt8? {
    value >= strayByteBase + 0x80 ? UInt8(value - strayByteBase) : nil
  }
}

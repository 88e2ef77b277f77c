/// The lines of a text file, without a byte order mark, whichever way they end.
package func lines(of bytes: [UInt8]) -> [String] {
  let body = bytes.dropFirst(bytes.starts(with: [0xef, 0xbb, 0xbf]) ? 3 : 0)
  let ending: UInt8 = body.contains(0x0a) ? 0x0a : 0x0d
  return body.split(omittingEmptySubsequences: false) { $0 == ending }
    .map { String(bytes: $0.last == 0x0d ? $0.dropLast() : $0) }
}

// For edits that must leave every other byte as it is.
extension [UInt8] {
  package init(rawLines: [[UInt8]]) { self.init(rawLines.joined(separator: [0x0a])) }

  package var rawLines: [[UInt8]] {
    split(omittingEmptySubsequences: false) { $0 == 0x0a }.map(Array.init)
  }

  /// FNV-1a. It has to notice an edit, not resist one.
  package var checksum: String {
    String(
      reduce(0xcbf2_9ce4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01b3 } as UInt64, radix: 16)
  }
}

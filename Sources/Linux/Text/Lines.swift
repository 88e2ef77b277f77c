import CLinux

/// The lines of a UTF-8 file, without a byte order mark, whether they end in LF or CRLF.
package func lines(of bytes: [UInt8]) -> [String] {
  let text = String(bytes: bytes)
  return (text.after(prefix: "\u{feff}") ?? text).parts("\n", keepingEmpty: true)
    .map { $0.before(suffix: "\r") ?? $0 }
}

// For edits that must leave every other byte as it is.
extension [UInt8] {
  package init(rawLines: [[UInt8]]) { self.init(rawLines.joined(separator: [0x0a])) }

  package var rawLines: [[UInt8]] {
    split(omittingEmptySubsequences: false) { $0 == 0x0a }.map(Array.init)
  }

  /// Where `text` starts, each time.
  package func offsets(of text: String) -> [Int] {
    withUnsafeBytes { bytes in
      guard let start = bytes.baseAddress else { return [] }
      let found = sequence(first: -1) { last in
        linux_find(start + last + 1, count - last - 1, text).map { $0 - start }
      }
      return found.dropFirst().map { $0 }
    }
  }

  /// FNV-1a. It has to notice an edit, not resist one.
  package var digest: UInt64 {
    reduce(0xcbf2_9ce4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01b3 }
  }

  package var checksum: String { String(digest, radix: 16) }
}

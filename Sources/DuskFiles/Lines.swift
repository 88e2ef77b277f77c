import DuskCore

/// The lines of a text file, without a byte order mark, whichever way they end.
package func lines(of bytes: [UInt8]) -> [String] {
  let body = bytes.dropFirst(bytes.starts(with: [0xef, 0xbb, 0xbf]) ? 3 : 0)
  let ending: UInt8 = body.contains(0x0a) ? 0x0a : 0x0d
  return body.split(omittingEmptySubsequences: false) { $0 == ending }
    .map { String(bytes: $0.last == 0x0d ? $0.dropLast() : $0) }
}

import Posix

/// GLib's read-only table from paths to values, in which dconf keeps the user's settings and GTK
/// themes their style sheets. Loading GLib for it would double the daemon's memory.
package struct GVariantFile {
  private static let itemSize = 24

  private let bytes: [UInt8]

  package init(_ bytes: [UInt8]) { self.bytes = bytes }

  package init(path: String) throws(SystemError) { bytes = try Files.read(path, limit: 32 << 20) }

  /// The serialised value, without its type.
  package func value(at path: String) -> ArraySlice<UInt8>? {
    guard bytes.starts(with: "GVariant".utf8), let table = number(at: 16), let end = number(at: 20),
      let filterWords = number(at: table), let buckets = number(at: table + 4), end <= bytes.count
    else { return nil }
    let first = table + 8 + 4 * (filterWords % (1 << 27) + buckets)
    let hash = path.utf8.reduce(5381 as UInt32) {
      $0 &* 33 &+ UInt32(truncatingIfNeeded: Int8(truncatingIfNeeded: $1))
    }
    let item = stride(from: first, through: end - Self.itemSize, by: Self.itemSize).first {
      number(at: $0) == Int(hash) && hasPath(Array(path.utf8), item: $0, first: first)
    }
    guard let item, let variant = slice(from: number(at: item + 16), to: number(at: item + 20)),
      let typeStart = variant.lastIndex(of: 0)
    else { return nil }
    return variant[..<typeStart]
  }

  /// An item has the end of its path, and the index of the item that has the rest.
  private func hasPath(_ path: [UInt8], item: Int, first: Int) -> Bool {
    var (rest, item) = (path[...], item)
    while let start = number(at: item + 8), let size = number(at: item + 12),
      let part = slice(from: start, to: start + size % (1 << 16)), !part.isEmpty,
      rest.suffix(part.count) == part, let parent = number(at: item + 4)
    {
      rest = rest.dropLast(part.count)
      if parent == UInt32.max { return rest.isEmpty }
      item = first + parent * Self.itemSize
    }
    return false
  }

  private func number(at offset: Int) -> Int? {
    slice(from: offset, to: offset + 4)?.reversed().reduce(0) { $0 << 8 | Int($1) }
  }

  private func slice(from start: Int?, to end: Int?) -> ArraySlice<UInt8>? {
    guard let start, let end, start <= end, end <= bytes.count else { return nil }
    return bytes[start..<end]
  }
}

import Linux

/// GLib's read-only table from paths to values, in which dconf keeps the user's settings and GTK
/// themes their style sheets. Loading GLib for it would double the daemon's memory.
package struct GVariantFile {
  private static let itemSize = 24
  private static let pathLimit = 1024

  private let bytes: [UInt8]

  package init(_ bytes: [UInt8]) { self.bytes = bytes }

  package init(path: String) throws(SystemError) { bytes = try Files.read(path, limit: 32 << 20) }

  /// The serialised value, without its type.
  package func value(at path: String) -> ArraySlice<UInt8>? {
    let hash = path.utf8.reduce(5381 as UInt32) {
      $0 &* 33 &+ UInt32(truncatingIfNeeded: Int8(truncatingIfNeeded: $1))
    }
    return items.first { number(at: $0) == Int(hash) && self.path(of: $0) == path }.flatMap(
      value(of:))
  }

  package func values(named name: String, below folder: String) -> [ArraySlice<UInt8>] {
    items.filter {
      key(of: $0)?.elementsEqual(name.utf8) == true && path(of: $0)?.hasPrefix(folder) == true
    }
    .compactMap(value(of:))
  }

  private var firstItem: Int? {
    guard bytes.starts(with: "GVariant".utf8), let table = number(at: 16),
      let filterWords = number(at: table), let buckets = number(at: table + 4)
    else { return nil }
    return table + 8 + 4 * (filterWords % (1 << 27) + buckets)
  }

  /// Their offsets.
  private var items: StrideThrough<Int> {
    let end = min(number(at: 20) ?? 0, bytes.count)
    return stride(from: firstItem ?? end, through: end - Self.itemSize, by: Self.itemSize)
  }

  private func value(of item: Int) -> ArraySlice<UInt8>? {
    guard let variant = slice(from: number(at: item + 16), to: number(at: item + 20)),
      let typeStart = variant.lastIndex(of: 0)
    else { return nil }
    return variant[..<typeStart]
  }

  private func key(of item: Int) -> ArraySlice<UInt8>? {
    guard let start = number(at: item + 8), let size = number(at: item + 12) else { return nil }
    return slice(from: start, to: start + size % (1 << 16))
  }

  /// An item has the end of its path, and the index of the item that has the rest.
  private func path(of item: Int) -> String? {
    var (path, item) = ([UInt8](), item)
    while path.count < Self.pathLimit, let first = firstItem, let part = key(of: item),
      !part.isEmpty,
      let parent = number(at: item + 4)
    {
      path = part + path
      if parent == UInt32.max { return String(bytes: path) }
      item = first + parent * Self.itemSize
    }
    return nil
  }

  private func number(at offset: Int) -> Int? {
    slice(from: offset, to: offset + 4)?.reversed().reduce(0) { $0 << 8 | Int($1) }
  }

  private func slice(from start: Int?, to end: Int?) -> ArraySlice<UInt8>? {
    guard let start, let end, start <= end, end <= bytes.count else { return nil }
    return bytes[start..<end]
  }
}

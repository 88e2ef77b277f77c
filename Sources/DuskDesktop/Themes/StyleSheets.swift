import CGio
import Linux

/// The text of a folder's gtk.css and then of what that imports, without comments.
struct StyleSheets: Sequence, IteratorProtocol {
  private static let limit = 8

  private let folder: String
  private var addresses: [String]
  private var index = 0

  init(in folder: String) { (self.folder, addresses) = (folder, [folder + "/gtk.css"]) }

  mutating func next() -> [UInt8]? {
    guard index < Swift.min(addresses.count, Self.limit) else { return nil }
    let sheet = Self.contents(of: addresses[index], in: folder).withoutComments
    for address in sheet.imports(relativeTo: addresses[index]).prefix(Self.limit) {
      let address = Files.canonicalPath(address) ?? address
      if !addresses.contains(address) { addresses.append(address) }
    }
    index += 1
    return sheet
  }

  private static func contents(of address: String, in folder: String) -> [UInt8] {
    guard let resource = address.after(prefix: "resource://") else {
      return (try? Files.read(address)) ?? []
    }
    guard let bundle = g_resource_load((folder + "/gtk.gresource").rawCString, nil) else {
      return []
    }
    defer { g_resource_unref(bundle) }
    guard let data = g_resource_lookup_data(bundle, resource, .init(rawValue: 0), nil)
    else { return [] }
    defer { g_bytes_unref(data) }
    return Array(
      UnsafeRawBufferPointer(start: g_bytes_get_data(data, nil), count: Int(g_bytes_get_size(data)))
    )
  }
}

extension [UInt8] {
  fileprivate var withoutComments: [UInt8] {
    var (kept, next, ends) = ([UInt8](), 0, offsets(of: "*/")[...])
    for start in offsets(of: "/*") where start >= next {
      kept += self[next..<start]
      ends = ends.drop { $0 < start + 2 }
      next = ends.first.map { $0 + 2 } ?? count
    }
    return kept + self[next...]
  }

  /// The paths or addresses of the style sheets that this one imports.
  package func imports(relativeTo address: String) -> [String] {
    statements(after: "@import").compactMap { statement in
      guard let target = statement.escaping(["'": "\""]).cut(at: "\"")?.after.cut(at: "\"")?.before
      else { return nil }
      let isAbsolute = target.hasPrefix("/") || target.contains(text: "://")
      return target.pathOfFileURI ?? (isAbsolute ? target : "\(address.parentPath)/\(target)")
    }
  }

  /// What stands between each `start` and the end of its CSS statement.
  func statements(after start: String) -> [String] {
    offsets(of: start).map { offset in
      let rest = self[(offset + start.utf8.count)...].prefix(512)
      return String(bytes: rest.prefix { $0 != UInt8(ascii: ";") && $0 != UInt8(ascii: "}") })
    }
  }
}

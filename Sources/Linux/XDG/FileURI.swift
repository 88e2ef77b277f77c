extension String {
  /// Of an absolute path.
  package var asFileURI: String {
    let escaped = rawBytes.map { byte in
      byte.isLetter || byte.isDigit || "/-._~".utf8.contains(byte)
        ? String(bytes: [byte]) : "%" + byte.hex.uppercased()
    }
    return "file://" + escaped.joined()
  }

  /// Nil for any other kind of address.
  package var pathOfFileURI: String? {
    guard var rest = after(prefix: "file://")?.rawBytes[...] else { return nil }
    var path: [UInt8] = []
    while let byte = rest.popFirst() {
      let escaped =
        byte == UInt8(ascii: "%") ? UInt8(String(bytes: rest.prefix(2)), radix: 16) : nil
      path.append(escaped ?? byte)
      if escaped != nil { rest = rest.dropFirst(2) }
    }
    return String(bytes: path)
  }
}

import Linux

/// A valid app id. Ids are never rewritten, because signals are matched byte for byte.
package struct AppID: Hashable, Comparable, Sendable, CustomStringConvertible {
  package let description: String

  package init(_ text: String) throws(InputError) {
    guard (1...255).contains(text.utf8.count), text.utf8.allSatisfy(Self.allows),
      text.utf8.first != UInt8(ascii: "."), text.utf8.first != UInt8(ascii: "-")
    else {
      throw InputError(
        "\(text.quoted) is not an app id; use 1 to 255 of A-Z a-z 0-9 . _ - and start with "
          + "neither . nor -")
    }
    description = text
  }

  /// For a program's name: whatever an id may not hold becomes an underscore.
  package init(approximating name: String) {
    var bytes = name.utf8.prefix(255).map { Self.allows($0) ? $0 : UInt8(ascii: "_") }
    if bytes.first.map(".-".utf8.contains) ?? true {
      bytes = [UInt8(ascii: "_")] + bytes.dropFirst()
    }
    description = String(bytes: bytes)
  }

  package static func allows(_ byte: UInt8) -> Bool {
    byte.isLetter || byte.isDigit || byte == UInt8(ascii: ".") || byte == UInt8(ascii: "_")
      || byte == UInt8(ascii: "-")
  }

  package static func < (left: AppID, right: AppID) -> Bool { left.description < right.description }
}

import Linux

/// Changes keys of duskd.conf, and leaves every other byte as the user wrote it.
package struct ConfigurationEditor {
  /// A value is as it is meant, without quotes or a comment. A nil one takes the key out.
  package typealias Changes = [(key: String, value: String?)]

  private let folders: Folders

  package init(_ folders: Folders) { self.folders = folders }

  package var path: String { folders.configurationFiles[0] }

  /// Why the file cannot be changed, if it cannot.
  package var obstacle: String? {
    if Files.isManaged(path) {
      return translated(
        "{file} is a link or read-only, so edit it where it is managed.", ["file": path])
    }
    return ConfigurationReport(folders).errors.first
  }

  package func apply(_ changes: Changes) throws {
    if let obstacle { throw InputError(obstacle) }
    let edited = try edited(by: changes)
    guard try edited != self.edited(by: []) else { return }
    try Files.replace(path, with: edited)
  }

  /// The user's file will hide the system's, so it starts as a copy.
  package func edited(by changes: Changes) throws -> [UInt8] {
    let present = try ConfigurationReport(folders).path.map { try Files.read($0) } ?? []
    return try Self.applying(changes, to: present, home: folders.home)
  }

  /// Takes every key of those sections out.
  package func reset(sections: [String]) throws {
    try apply(sections.flatMap(ConfigurationKey.all(in:)).map { ($0.name, nil) })
  }

  /// Throws if a value, or the result as a whole, is not valid.
  package static func applying(_ changes: Changes, to bytes: [UInt8], home: String) throws
    -> [UInt8]
  {
    var result = bytes
    for (name, typed) in changes {
      guard let key = ConfigurationKey.all.first(where: { $0.name == name }) else {
        preconditionFailure("there is no key \(name)")
      }
      // Written as we print it, whatever was typed stays one value.
      var parsed = Configuration()
      if let typed { try key.read(TypedValue(literally: typed, home: home), &parsed) }
      result = setting(key, to: typed == nil ? nil : key.text(parsed), in: result, home: home)
    }
    if let error = ConfigurationParser(result, home: home).errors.first {
      throw InputError(error.text)
    }
    return result
  }

  private static func setting(
    _ key: ConfigurationKey, to value: String?, in bytes: [UInt8], home: String
  ) -> [UInt8] {
    let parser = ConfigurationParser(bytes, home: home)
    let indices = parser.assignments.filter { $0.key == key.fullName }.map { $0.line - 1 }
    var lines = bytes.rawLines
    let ending = lines[0].last == UInt8(ascii: "\r") ? "\r" : ""
    func line(_ text: String) -> [UInt8] { Array((text + ending).utf8) }
    guard let value else {
      // As a comment, it is there to go back to.
      for index in indices { lines[index].insert(contentsOf: "# ".utf8, at: 0) }
      return Array(rawLines: lines)
    }
    if let index = indices.last {
      lines[index] = replacingValue(in: lines[index], with: value)
    } else if let end = parser.sectionEnds[key.section] {
      lines.insert(line("\(key.name) = \(value)"), at: end)
    } else {
      if lines.last == [] { lines.removeLast() }
      lines +=
        (lines.isEmpty ? [] : [line("")]) + [
          line("[\(key.section)]"), line("\(key.name) = \(value)"), [],
        ]
    }
    return Array(rawLines: lines)
  }

  private static func replacingValue(in line: [UInt8], with value: String) -> [UInt8] {
    func isBlank(_ byte: UInt8) -> Bool { " \t".utf8.contains(byte) }
    let rest = line.drop { !"=:".utf8.contains($0) }.dropFirst().drop(while: isBlank)
    let trailer = (try? TypedValue(String(bytes: rest), home: ""))?.trailer ?? ""
    // Right behind a path, a comment would be part of it.
    let gap = trailer.unicodeScalars.first?.isSpace == false ? " " : ""
    let ending = line.last == UInt8(ascii: "\r") ? "\r" : ""
    return Array(line[..<rest.startIndex]) + (value + gap + trailer + ending).rawBytes
  }
}

import DuskCore
import Linux

/// The theme's name in Openbox's rc.xml. Openbox reads one file only, so a user who has none gets a
/// copy of the system's for as long as the theme is not their own.
struct OpenboxTheme: StoredName {
  private static let file = "/openbox/rc.xml"
  /// The copy's last line goes on with the original's checksum, and whether its folder was made.
  private static let stamp = "<!-- Copied by duskd for another theme: "

  func read(in session: DesktopSession) throws -> RoleValue? {
    guard let text = try text(in: session), let place = place(in: text) else { return nil }
    let name = String(bytes: text[place])
    return RoleValue(name: name, keys: [Self.file: name])
  }

  func set(_ name: String, in session: DesktopSession) throws {
    guard !name.utf8.contains(where: "<&".utf8.contains) else {
      throw InputError("Openbox takes no name with < or &")
    }
    try write(name, in: session)
  }

  func restore(_ value: RoleValue, in session: DesktopSession) throws {
    if let name = value.keys[Self.file] { try write(name, in: session) }
  }

  private func write(_ name: String, in session: DesktopSession) throws {
    let path = session.folders.config + Self.file
    guard var text = try text(in: session), let place = place(in: text) else { return }
    if !Files.exists(path) {
      text += "\(Self.stamp)\(text.checksum) \(Files.exists(path.parentPath) ? 0 : 1) -->\n".utf8
    }
    text.replaceSubrange(place, with: name.rawBytes)
    let start = text.offsets(of: Self.stamp).last ?? text.count
    let words = String(bytes: text[start...].dropFirst(Self.stamp.utf8.count)).words
    if words.count == 3, words[0] == Array(text[..<start]).checksum, Files.linkTarget(path) == nil {
      try Files.remove(path)
      if words[1] == "1" { Files.removeIfEmpty(folder: path.parentPath) }
    } else {
      try Files.replace(path, with: text)
    }
    // It need not be running.
    _ = try? session.run(["openbox", "--reconfigure"])
  }

  private func text(in session: DesktopSession) throws -> [UInt8]? {
    try session.folders.allConfig.map { $0 + Self.file }.first { Files.kind(of: $0) != nil }.map {
      try Files.read($0)
    }
  }

  private func place(in text: [UInt8]) -> Range<Int>? {
    // Only the place matters, so neither another encoding nor a bare "&" may stop the reading.
    let plain = text.map { $0 >= 0x80 || $0 == UInt8(ascii: "&") ? UInt8(ascii: " ") : $0 }
    let name = Markup(plain).elements.first { $0.path.dropFirst() == ["theme", "name"] }?.contents
    // With a comment in it, to replace it would take more than the name.
    return name.flatMap { text[$0].contains(UInt8(ascii: "<")) || $0.isEmpty ? nil : $0 }
  }
}

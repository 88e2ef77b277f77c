import DuskCore
import Linux

/// The text of the overrides file. docs/daemon.md describes it.
package enum OverridesFormat {
  package static let version = 3

  package struct Contents: Equatable, Sendable {
    package var overrides = Overrides()
    package var version: Int?
    /// The numbers of the lines that could not be read.
    package var damagedLines: [Int] = []
    package var unknownModes: [String] = []

    package var isNewer: Bool { (version ?? 0) > OverridesFormat.version }
    package var isDamaged: Bool { version == nil || !damagedLines.isEmpty }
  }

  package static func encode(_ overrides: Overrides) -> [UInt8] {
    var text = "# Written by duskd. Stop the daemon before you edit this file.\n"
    text.reserveCapacity(128 + 48 * overrides.apps.count)
    text += "format \(version)\nsession \(overrides.session.mode.rawValue)"
    if let time = overrides.session.heldSince { text += " held-since \(time)" }
    if let time = overrides.session.until { text += " until \(time)" }
    text += "\n"
    for entry in overrides.apps {
      text += "app "
      text += entry.app.description
      text += entry.scheme == .dark ? " dark\n" : " light\n"
    }
    for (app, inversion) in overrides.inversions.sorted(by: { $0.key < $1.key }) {
      text += "invert \(app) \(inversion.rawValue)\n"
    }
    return Array(text.utf8)
  }

  /// Keeps every line that can be read, whatever is around it.
  package static func decode(_ bytes: [UInt8]) -> Contents {
    var contents = Contents()
    for (index, line) in lines(of: bytes).enumerated() {
      let words = line.words.prefix { !$0.hasPrefix("#") }
      if !words.isEmpty, !read(Array(words), into: &contents) {
        contents.damagedLines.append(index + 1)
      }
    }
    return contents
  }

  /// Looks no further than the first line that is not a comment, where every format has its number.
  package static func isNewer(_ start: [UInt8]) -> Bool {
    lines(of: start).lazy.map { decode($0.rawBytes) }.first { $0 != Contents() }?.isNewer == true
  }

  private static func read(_ words: [String], into contents: inout Contents) -> Bool {
    func mode(_ word: String) -> Mode {
      if let mode = try? Mode(parsing: word) { return mode }
      contents.unknownModes.append(word)
      return .follow
    }
    func add(_ edit: Overrides.Edit) -> Bool {
      guard contents.overrides.hasRoom(for: edit) else { return false }
      contents.overrides.apply(edit)
      return true
    }
    switch (words[0].asciiLowercased, words.count) {
    case ("format", 2):
      guard let version = Int(words[1]), version >= 1 else { return false }
      contents.version = max(version, contents.version ?? 0)
    case ("session", 2):
      contents.overrides.apply(.session(.init(mode(words[1]))))
    case ("session", 4):
      guard let time = UnixTime(words[3]), validTimes.contains(time) else { return false }
      switch words[2].asciiLowercased {
      case "held-since": contents.overrides.apply(.session(.init(mode(words[1]), heldSince: time)))
      case "until": contents.overrides.apply(.session(.init(mode(words[1]), until: time)))
      default: return false
      }
    case ("app", 3):
      guard let app = try? AppID(words[1]) else { return false }
      return add(.app(app, mode(words[2])))
    case ("invert", 3):
      return (try? add(.inversion(AppID(words[1]), Inversion(parsing: words[2])))) ?? false
    default:
      return false
    }
    return true
  }
}

import Linux

/// Reads the sections and keys of duskd.conf, as people really type them.
package struct ConfigurationParser {
  package typealias Finding = (line: Int, text: String)

  private static let linkLimit = 256
  private static let findingLimit = 20

  package private(set) var configuration = Configuration()
  package private(set) var errors: [Finding] = []
  package private(set) var warnings: [Finding] = []

  /// Where each key was set, and the last line of each section, counted from 1.
  private(set) var assignments: [(key: String, line: Int)] = []
  private(set) var sectionEnds: [String: Int] = [:]

  private let home: String
  private var line = 0
  /// Empty before the first, and nil in one that is unknown.
  private var section: String? = ""
  /// Where each key was set. Those of links are forgotten at the next link.
  private var keyLines: [String: Int] = [:]
  private var linkLines: [Int] = []

  package init(_ bytes: [UInt8], home: String) {
    self.home = home
    let texts = lines(of: bytes)
    // UTF-16 is full of NULs, and a file whose lines end in CR alone reads as one line.
    if let index = texts.firstIndex(where: { $0.trimmed.utf8.contains(where: "\0\r".utf8.contains) }
    ) {
      errors = [(index + 1, "this is not plain text; save the file as UTF-8, with Unix line ends")]
      return
    }
    for text in texts where errors.count < Self.findingLimit {
      line += 1
      do { try read(text.trimmed) } catch { errors.append((line, error.description)) }
    }
    if errors.isEmpty { checkWhole() }
  }

  private mutating func read(_ text: String) throws(InputError) {
    guard let first = text.unicodeScalars.first, first != "#", first != ";" else { return }
    if let header = text.after(prefix: "[") {
      section = nil
      guard let (name, rest) = header.cut(at: "]") else { throw InputError("add the closing ]") }
      guard try TypedValue(rest, home: home).word.isEmpty else {
        throw InputError("put what follows the ] on a line of its own")
      }
      return try begin(name.words)
    }
    let cuts = [text.cut(at: "="), text.cut(at: ":")].compactMap { $0 }
    guard let (typedKey, value) = cuts.min(by: { $0.before.utf8.count < $1.before.utf8.count })
    else {
      // The line is not quoted, since it may hold coordinates.
      throw InputError("this is neither 'key = value' nor '[section]'; comments start with #")
    }
    guard let section else { return }
    let key = typedKey.words.joined(separator: "-").asciiLowercased.escaping(["_": "-"])
    guard let known = ConfigurationKey.all(in: section).first(where: { $0.name == key }) else {
      return warnOfUnknown(key, in: section)
    }
    assignments.append((known.fullName, line))
    sectionEnds[section] = line
    if let earlier = keyLines.updateValue(line, forKey: known.fullName) {
      warn("\(key) is set again; this replaces line \(earlier)")
    }
    do {
      let typed = try TypedValue(value, home: home)
      try known.read(typed, &configuration)
      if typed.mayBeCutShort {
        warn(
          "\(key) is taken as \(typed.text.quoted), and the rest of the line as a comment; put "
            + "quotes around the path, with or without that rest"
        )
      }
      if key == "dark-at", typed.mayMeanEvening {
        warn(
          "dark-at is taken as \(typed.word) AM, and not \(typed.word) PM; add one of the two"
        )
      }
    } catch {
      throw InputError("\(key): \(error)")
    }
  }

  private mutating func begin(_ words: [String]) throws(InputError) {
    let kind = words.first?.asciiLowercased ?? ""
    if kind == ConfigurationKey.linkSection {
      guard configuration.links.count < Self.linkLimit else {
        throw InputError("there can be at most \(Self.linkLimit) links")
      }
      let name = try TypedValue(words.dropFirst().joined(separator: " "), home: home).text
      configuration.links.append(AdaptiveLink(name: name))
      linkLines.append(line)
      for key in ConfigurationKey.all(in: kind) { keyLines[key.fullName] = nil }
    } else if !ConfigurationKey.sections.contains(kind) || words.count > 1 {
      let match = kind.nearestMatch(in: ConfigurationKey.sections)
      let choices = ConfigurationKey.sections.dropLast().joined(separator: ", ")
      let advice = match.map { "did you mean [\($0)]?" } ?? "use \(choices) or link"
      let name = words.joined(separator: " ").quoted
      return warn("ignoring the unknown section \(name); \(advice)")
    }
    section = kind
    sectionEnds[kind] = line
  }

  private mutating func warn(at other: Int? = nil, _ text: String) {
    if warnings.count < Self.findingLimit { warnings.append((other ?? line, text)) }
  }

  private mutating func warnOfUnknown(_ key: String, in section: String) {
    let known = ConfigurationKey.all(in: section).map(\.name)
    var advice = known.isEmpty ? "it is in no section" : "use " + known.joined(separator: ", ")
    if let misplaced = ConfigurationKey.all.first(where: { $0.name == key }) {
      advice = "it belongs under [\(misplaced.section)]"
    } else if let match = key.nearestMatch(in: known) ?? known.first(where: { $0.hasPrefix(key) }) {
      advice = "did you mean '\(match)'?"
    }
    warn("ignoring the unknown key \(key.quoted); \(advice)")
  }

  private mutating func checkWhole() {
    if configuration.place == nil,
      let line = keyLines["schedule.latitude"] ?? keyLines["schedule.longitude"]
    {
      errors.append((line, "set both latitude and longitude, or neither"))
    }
    if configuration.lightAt == configuration.darkAt {
      let line = keyLines["schedule.dark-at"] ?? keyLines["schedule.light-at"] ?? 0
      errors.append((line, "light-at and dark-at are the same time; change one"))
    }
    if let key = configuration.keys[.app]?.first, configuration.keys[.session] == [key] {
      errors.append(
        (keyLines["keys.session"] ?? 0, "app and session have the same key; change one"))
    }
    let scheduleLines = ConfigurationKey.all(in: "schedule")
      .filter { !["wait-for-idle", "dark-on-battery"].contains($0.name) }
      .compactMap { keyLines[$0.fullName] }
    if keyLines["schedule.mode"] == nil, let line = scheduleLines.min() {
      warn(at: line, "the schedule is off; add 'mode = sun' or 'mode = fixed'")
    }
    var paths: Set<String> = []
    for (link, line) in zip(configuration.links, linkLines) {
      if [link.path, link.light, link.dark].contains("") {
        errors.append((line, "a link needs path, light and dark"))
      } else if link.path == link.light || link.path == link.dark {
        errors.append((line, "this link would point at itself; choose another path"))
      } else if !paths.insert(link.path).inserted {
        errors.append((line, "another link has the same path; choose another"))
      }
    }
  }
}

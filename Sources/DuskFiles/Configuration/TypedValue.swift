import DuskCore
import Linux

/// What follows the `=` in duskd.conf.
struct TypedValue {
  private static let secondUnits = ["seconds", "secs", "sec", "s"]
  private static let quotes: [Unicode.Scalar: Unicode.Scalar] = [
    "\"": "\"", "'": "'", "\u{201c}": "\u{201d}", "\u{2018}": "\u{2019}", "\u{201e}": "\u{201c}",
  ]

  /// Without quotes, or a comment that stands apart.
  let text: String
  private let isQuoted: Bool
  /// That comment, with the spaces before it.
  private let comment: String
  /// All that stays when the value is replaced.
  let trailer: String
  /// What `~` stands for.
  private let home: String

  init(literally text: String, home: String) throws(InputError) {
    guard !text.utf8.contains(where: { $0 < 0x20 }) else {
      throw InputError("a value has to be one line of text")
    }
    (self.text, self.home, isQuoted, comment, trailer) = (text.trimmed, home, true, "", "")
  }

  init(_ raw: String, home: String) throws(InputError) {
    self.home = home
    var scalars = Array(raw.trimmed.unicodeScalars)[...]
    var quoted: ArraySlice<Unicode.Scalar>?
    if let closing = scalars.first.flatMap({ Self.quotes[$0] }) {
      guard let end = scalars.dropFirst().firstIndex(of: closing) else {
        throw InputError("add the closing quote")
      }
      quoted = scalars[1..<end]
      scalars = scalars[(end + 1)...]
    }
    let commentStart = scalars.indices.first {
      Self.startsComment(scalars[$0]) && ($0 == scalars.startIndex || scalars[$0 - 1].isSpace)
    }
    let bare = String(String.UnicodeScalarView(scalars[..<(commentStart ?? scalars.endIndex)]))
      .trimmed
    if quoted != nil, !bare.isEmpty { throw InputError("put the whole value inside the quotes") }
    text = quoted.map { String(String.UnicodeScalarView($0)) } ?? bare
    isQuoted = quoted != nil
    comment = raw.trimmed.after(prefix: bare) ?? ""
    let isPath = bare.hasPrefix("/") || bare.hasPrefix("~")
    let value = isPath ? bare : Self.withoutComment(bare)
    trailer = String(String.UnicodeScalarView(scalars.dropFirst(value.unicodeScalars.count)))
  }

  /// Anything but a path can have its comment right behind it.
  var word: String { Self.withoutComment(text) }

  private static func withoutComment(_ text: String) -> String {
    String(text.unicodeScalars.prefix { !startsComment($0) }).trimmed
  }

  func scheme() throws(InputError) -> Scheme {
    guard let scheme = (try? Mode(parsing: word))?.scheme else { throw wrong("light or dark") }
    return scheme
  }

  func choice<Choice: RawRepresentable<String> & CaseIterable>() throws(InputError) -> Choice {
    func plain(_ text: String) -> String { text.escaping(["-": "", "_": ""]) }
    guard let choice = Choice.allCases.first(where: { plain($0.rawValue) == plain(compact) }) else {
      // Not quoted: people put coordinates after `location =`.
      throw InputError("use one of " + Choice.allCases.map(\.rawValue).joined(separator: ", "))
    }
    return choice
  }

  func truth() throws(InputError) -> Bool {
    if ["true", "yes", "on", "1"].contains(compact) { return true }
    if ["false", "no", "off", "0"].contains(compact) { return false }
    throw wrong("true or false")
  }

  func truthOrAuto() throws(InputError) -> Bool? {
    guard compact != "auto" else { return nil }
    guard let truth = try? truth() else { throw wrong("auto, true or false") }
    return truth
  }

  /// One or none. Nil stands for `auto`.
  func chords() throws(InputError) -> [Chord]? {
    if ["auto", ""].contains(compact) { return nil }
    if compact == "none" || (try? truth()) == false { return [] }
    guard let chord = Chord(word), chord.isPortable else {
      throw wrong(
        "auto, none, or a key such as Super+Alt+D: a letter or Space with Super, Ctrl or Alt; "
          + "a digit likewise, but without Shift; or F1 to F24")
    }
    return [chord]
  }

  /// Of a theme or a colour scheme. Nil for an empty value, which asks for the default.
  func name() throws(InputError) -> String? {
    let word = isQuoted ? text.trimmed : word
    let isPlain = !word.unicodeScalars.contains {
      $0 == "/" || $0.strayByte != nil || $0.value < 0x20
    }
    guard isPlain, !word.hasPrefix("-"), word.utf8.count < 256 else {
      throw wrong("a name such as BreezeDark or Adwaita, and not a path")
    }
    return word.isEmpty ? nil : word.before(suffix: ".colors") ?? word
  }

  /// Here a `#` starts a colour, and a comment only where no colour follows it.
  func palette() throws(InputError) -> TerminalSettings.Palette {
    let words = (isQuoted ? text : text + comment).escaping([",": " ", ";": " ; "]).words
    if compact == "own" { return .own }
    let colors = words.prefix { RGB($0) != nil }.compactMap { RGB($0) }
    if colors.isEmpty, ["default", ""].contains(compact) { return .standard }
    let rest = words.dropFirst(colors.count).first
    if let palette = TerminalPalette(colors),
      rest?.unicodeScalars.first.map(Self.startsComment) != false
    {
      return .listed(palette)
    }
    let found = colors.isEmpty ? "" : "there are \(colors.count) colours"
    let stop = rest.map { (found.isEmpty ? "" : ", and ") + "\($0.quoted) is no colour" } ?? ""
    throw InputError(
      "\(found)\(stop); use default, own, or \(TerminalPalette.size) colours such as #1d1c21 on one "
        + "line: the text, the background and the palette")
  }

  /// The error does not quote the value, since it goes into the log.
  func degrees(upTo limit: Double, positive: String, negative: String) throws(InputError) -> Double
  {
    let typed = compact.escaping(["°": ""])
    let side = typed.before(suffix: positive) ?? typed.before(suffix: negative)
    guard !hasSeveralNumbers, let number = Self.number(side ?? typed), abs(number) <= limit,
      side == nil || number >= 0
    else {
      throw InputError(
        "use decimal degrees from -\(Int(limit)) to \(Int(limit)), as 1.25 for 1° 15′")
    }
    return typed.hasSuffix(negative) ? -number : number
  }

  func minutes() throws(InputError) -> Int {
    guard let number = try number(in: ["minutes", "mins", "min", "m"]), abs(number) <= 720 else {
      throw wrong("minutes from -720 to 720")
    }
    return Int(number.rounded())
  }

  func seconds() throws(InputError) -> Double {
    guard let number = try number(in: Self.secondUnits), number > 0, number <= 86_400 else {
      throw wrong("seconds above 0, up to 86400")
    }
    return number
  }

  func pause() throws(InputError) -> Double {
    if (try? truth()) == false { return 0 }
    guard let number = try number(in: Self.secondUnits), (0...600).contains(number) else {
      throw wrong("seconds from 0 to 600")
    }
    return number
  }

  /// Seconds after midnight, from the likes of 7:00, 19.30, 19h30, 07:00:30 and 7:30 p.m.
  func timeOfDay() throws(InputError) -> Int {
    let mistake = wrong("a time such as 07:00, 19:30 or 7:30 PM")
    let morning = ["am", "a.m."].lazy.compactMap(compact.before(suffix:)).first
    let evening = ["pm", "p.m."].lazy.compactMap(compact.before(suffix:)).first
    let digits = morning ?? evening ?? compact.before(suffix: "h") ?? compact
    let fields = digits.escaping([".": ":", "h": ":"]).parts(":", keepingEmpty: true)
    let numbers = fields.compactMap {
      $0.utf8.allSatisfy(\.isDigit) ? UInt8($0).map(Int.init) : nil
    }
    guard !(hasSeveralNumbers && fields.count == 1), (1...3).contains(fields.count),
      numbers.count == fields.count,
      fields.dropFirst().allSatisfy({ $0.utf8.count == 2 }),
      numbers.dropFirst().allSatisfy({ $0 < 60 })
    else { throw mistake }
    var hour = numbers[0]
    if morning != nil || evening != nil {
      guard (1...12).contains(hour) else { throw mistake }
      hour = hour % 12 + (evening == nil ? 0 : 12)
    }
    let time = zip([hour] + numbers.dropFirst(), [3600, 60, 1]).map(*).reduce(0, +)
    guard time <= Zone.day else { throw mistake }
    return time % Zone.day
  }

  /// Whether it is a time such as `7` or `7:30`, which a 12-hour clock shows twice a day.
  var mayMeanEvening: Bool {
    !compact.hasPrefix("0") && !compact.utf8.contains(where: \.isLetter)
      && (try? timeOfDay()).map((3600..<12 * 3600).contains) == true
  }

  func path() throws(InputError) -> String {
    guard !text.hasStrayBytes else {
      throw InputError("the path is not UTF-8; save the file as UTF-8")
    }
    if text.hasPrefix("/") { return text }
    guard let rest = ["~/", "$HOME/", "${HOME}/"].lazy.compactMap(text.after(prefix:)).first else {
      throw wrong("a path that starts with / or ~/")
    }
    return "\(home)/\(rest)"
  }

  /// Whether this is a path whose comment may be the rest of its name, as in `Wallpaper #2.png`.
  var mayBeCutShort: Bool {
    guard !isQuoted, !comment.isEmpty, let path = try? path() else { return false }
    if Files.exists(path + comment) { return true }
    // More than one space before it lines a comment up.
    guard let rest = comment.after(prefix: " #") ?? comment.after(prefix: " ;") else {
      return false
    }
    let isJoined = rest.unicodeScalars.first?.isSpace == false
    let continuesPath = rest.utf8.contains(UInt8(ascii: "/")) || Self.hasExtension(rest)
    let startsWithNumber = rest.trimmed.utf8.first?.isDigit == true
    return Self.hasExtension(path)
      ? isJoined && continuesPath : isJoined || continuesPath || startsWithNumber
  }

  private static func hasExtension(_ path: String) -> Bool {
    let parts = path.baseName.parts(".", keepingEmpty: true)
    guard parts.count > 1, let last = parts.last?.utf8 else { return false }
    return last.contains(where: \.isLetter) && last.allSatisfy { $0.isLetter || $0.isDigit }
  }

  private var compact: String { word.words.joined().asciiLowercased }

  /// Without their spaces, `1° 15` and `1 30` would read as one number.
  private var hasSeveralNumbers: Bool {
    word.escaping(["°": " "]).words.count { $0.utf8.contains(where: \.isDigit) } > 1
  }

  private func number(in units: [String]) throws(InputError) -> Double? {
    guard !hasSeveralNumbers else { return nil }
    let digits = units.lazy.compactMap(compact.before(suffix:)).first ?? compact
    if let (whole, rest) = digits.cut(at: ","), rest.utf8.count == 3, Int(whole) ?? 0 != 0,
      Int(rest) != nil
    {
      throw InputError(
        "\(text.quoted) could be \(whole + rest) or \(whole).\(rest); write one of those")
    }
    return Self.number(digits)
  }

  private static func number(_ text: String) -> Double? {
    let plain = text.escaping([",": ".", "\u{2212}": "-", "\u{2013}": "-"])
    return plain.utf8.allSatisfy { $0.isDigit || "+-.".utf8.contains($0) } ? Double(plain) : nil
  }

  private static func startsComment(_ scalar: Unicode.Scalar) -> Bool {
    scalar == "#" || scalar == ";"
  }

  private func wrong(_ expected: String) -> InputError {
    InputError("\(text.quoted) is not valid; use \(expected)")
  }
}

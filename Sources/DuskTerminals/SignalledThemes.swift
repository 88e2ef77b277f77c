import DuskApps
import DuskCore
import Glibc
import Linux

/// The user's own themes in a terminal that switches between two on a signal.
struct SignalledThemes {
  private static let signals = ["USR1": SIGUSR1, "USR2": SIGUSR2]
  private static let fileLimit = 16

  /// The one that gives it the theme that it started with.
  let firstSignal: Int32
  private let paths: [String]
  private var bySide: [Scheme: Int32] = [:]

  /// Nil for a terminal that has no such way.
  init?(of kind: KnownTerminal, _ folders: Folders) {
    let groups = kind.list("ThemeSignals").compactMap { $0.cut(at: " ") }
      .compactMap { group, name in Self.signals[name].map { (name: group, signal: $0) } }
    guard let file = kind.list("Themes").first, let first = groups.first, let other = groups.last
    else { return nil }
    let path = folders.allConfig.map { "\($0)/\(file)" }.first(where: Files.exists)
    let entries: [KeyFile.Entry]
    (entries, paths) = Self.read(startingAt: path, folders)
    let startsWithOther = entries.contains {
      kind.list("OtherFirstTheme").contains("\($0.key)=\($0.value)")
    }
    firstSignal = startsWithOther ? other.signal : first.signal
    for group in groups.reversed() {
      let background = entries.last { $0.group == group.name && $0.key == "background" }
      if let color = background?.value.words.first.flatMap({ RGB($0) }) {
        bySide[color.side] = group.signal
      }
    }
  }

  func hasTheme(for side: Scheme) -> Bool { bySide[side] != nil }

  /// Nil unless the user has a theme for that side, and this process would switch to it.
  func signal(for side: Scheme, in terminal: OpenTerminal) -> Int32? {
    // It reads its files only as it starts, which takes it longer than two of the kernel's ticks.
    let sinceReading = (terminal.process.status?.age ?? .zero) - .milliseconds(20)
    guard terminal.hasUsualSettings, paths.compactMap(Files.age).allSatisfy({ $0 > sinceReading })
    else { return nil }
    return bySide[side].flatMap { terminal.process.catches($0) ? $0 : nil }
  }

  /// Those of the files that it includes come first, since its own lines mostly follow them.
  private static func read(startingAt path: String?, _ folders: Folders) -> (
    entries: [KeyFile.Entry], paths: [String]
  ) {
    var (due, entries, paths) = ([path].compactMap { $0 }, [KeyFile.Entry](), [String]())
    for _ in 0..<fileLimit {
      guard let name = due.popLast() else { break }
      let path = name.after(prefix: "~").map { folders.home + $0 } ?? name
      let file = KeyFile(path: path)?.entries ?? []
      paths.append(path)
      entries = file + entries
      due += file.filter { $0.key == "include" }.map(\.value)
    }
    return (entries, paths)
  }
}

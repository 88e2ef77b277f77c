import DuskCore
import Glibc
import Posix

/// Standard output.
enum Terminal {
  enum Style: String {
    case bold = "1"
    case red = "1;31"
    case green = "1;32"
    case yellow = "1;33"
  }

  private static var hasColor: Bool {
    let environment = Environment.current
    return isatty(STDOUT_FILENO) == 1 && environment["NO_COLOR"] == nil
      && environment["TERM"] != "dumb"
  }

  /// Unbuffered. When nobody reads any more, duskctl ends quietly.
  static func print(_ lines: [String]) {
    signal(SIGPIPE, SIG_IGN)
    do {
      try Descriptor.write(
        Array(lines.map { $0 + "\n" }.joined().utf8), to: STDOUT_FILENO, name: "the output")
    } catch {
      if !error.isBrokenPipe { Log.error("\(error)") }
      exit(error.isBrokenPipe ? 0 : 1)
    }
  }

  static func print(_ line: String) { print([line]) }

  static func styled(_ text: String, _ style: Style) -> String {
    hasColor ? "\u{1b}[\(style.rawValue)m\(text)\u{1b}[0m" : text
  }

  /// Rows whose cells line up. Only the last cell of a row may be styled.
  static func table(_ rows: [[String]], indent: String = "") -> [String] {
    var widths: [Int] = []
    for row in rows {
      for (column, cell) in row.dropLast().enumerated() {
        if column == widths.count { widths.append(0) }
        widths[column] = max(widths[column], cell.count)
      }
    }
    return rows.map { row in
      let padded = zip(row.dropLast(), widths).map { (cell: String, width: Int) -> String in
        cell + spaces(width - cell.count + 2)
      }
      return indent + padded.joined() + (row.last ?? "")
    }
  }

  /// Labels aligned on their colons, as `timedatectl` has them.
  static func fields(_ rows: [(label: String, value: String)]) -> [String] {
    let width = rows.map(\.label.count).max() ?? 0
    return rows.map { "\(spaces(width - $0.label.count))\($0.label): \($0.value)" }
  }

  private static func spaces(_ count: Int) -> String { String(repeating: " ", count: count) }
}

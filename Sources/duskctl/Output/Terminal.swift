import Glibc
import Linux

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
        lines.map { $0 + "\n" }.joined().rawBytes, to: STDOUT_FILENO, name: "the output")
    } catch {
      if !error.isBrokenPipe { Log.error("\(error)") }
      exit(error.isBrokenPipe ? 0 : 1)
    }
  }

  static func print(_ line: String) { print([line]) }

  static func styled(_ text: String, _ style: Style) -> String {
    hasColor ? "\u{1b}[\(style.rawValue)m\(text)\u{1b}[0m" : text
  }
}

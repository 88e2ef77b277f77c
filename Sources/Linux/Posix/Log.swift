import Glibc
import Synchronization

/// One line for each event, on standard error.
package enum Log {
  package enum Destination: Sendable {
    case standardError
    /// Standard error, where journald reads a priority from the start of each line.
    case journal
    /// A library has no business writing to its host's streams.
    case nowhere
  }

  private static let settings = Mutex(
    (program: "", destination: Destination.nowhere, isVerbose: false))

  package static func start(program: String, verbose: Bool = false, to: Destination? = nil) {
    let destination = to ?? (standardErrorIsJournal ? .journal : .standardError)
    settings.withLock { $0 = (program, destination, verbose) }
  }

  package static func error(_ text: String) { write(LOG_ERR, text) }
  package static func warning(_ text: String) { write(LOG_WARNING, text) }

  package static func debug(_ text: @autoclosure () -> String) {
    if settings.withLock({ $0.isVerbose }) { write(LOG_DEBUG, text()) }
  }

  private static func write(_ priority: Int32, _ text: String) {
    let (program, destination, _) = settings.withLock { $0 }
    guard destination != .nowhere else { return }
    // A control character could forge a second entry, or drive the terminal.
    let line = String(bytes: text.utf8.map { $0 < 0x20 || $0 == 0x7f ? 0x20 : $0 })
    let prefix = destination == .journal ? "<\(priority)>" : "\(program): "
    try? Descriptor.write("\(prefix)\(line)\n".rawBytes, to: STDERR_FILENO, name: "the log")
  }

  private static var standardErrorIsJournal: Bool {
    var status = stat()
    return fstat(STDERR_FILENO, &status) == 0
      && Environment.current["JOURNAL_STREAM"] == "\(status.st_dev):\(status.st_ino)"
  }
}

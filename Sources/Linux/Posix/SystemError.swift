import Glibc

/// A failed system call, with what was being attempted.
package struct SystemError: Error, CustomStringConvertible, Equatable {
  package let code: Int32
  /// Completes "cannot ...".
  package let attempt: String

  package init(_ code: Int32, _ attempt: String) {
    self.code = code
    self.attempt = attempt
  }

  package var isMissingFile: Bool { code == ENOENT || code == ENOTDIR }
  package var wouldBlock: Bool { code == EAGAIN }
  package var isBrokenPipe: Bool { code == EPIPE || code == ECONNRESET }
  package var description: String { "cannot \(attempt): \(String(cString: strerror(code)))" }
}

/// Runs a call that reports failure as -1 and `errno`, again if a signal interrupted it.
@discardableResult
func check<Result: FixedWidthInteger>(
  _ attempt: @autoclosure () -> String, _ call: () -> Result
) throws(SystemError) -> Result {
  while true {
    let result = call()
    if result != -1 { return result }
    let code = errno
    if code != EINTR { throw SystemError(code, attempt()) }
  }
}

import Glibc
import Linux

/// A daemon's time of day, which stands still until the test moves it. So no test has to be quicker
/// than a switch that it has scheduled. See Rigs/test-clock.c.
package final class TestClock {
  package private(set) var now = 1_800_000_000
  /// For the daemon.
  package let variables: [String: String]
  private let session: TestSession
  private let ring: Descriptor

  package init(_ session: TestSession) throws {
    self.session = session
    variables = ["LD_PRELOAD": try session.library("test-clock"), "CLOCK": session.path("clock")]
    try session.write("clock/now", "\(now)")
    try session.output(["mkfifo", session.path("clock/ring")])
    ring = try Descriptor(path: session.path("clock/ring"), flags: O_RDWR)
  }

  /// Rings the daemon's alarm only if that is due.
  package func advance(by seconds: Int) throws {
    now += seconds
    try session.write("clock/now", "\(now)")
    let alarm = session.read("clock/alarm").flatMap { Int($0) } ?? 0
    if (1...now).contains(alarm) { try ring.write([1, 0, 0, 0, 0, 0, 0, 0]) }
  }
}

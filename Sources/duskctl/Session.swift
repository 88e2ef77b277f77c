import DBus
import DuskFiles
import Posix

extension Connection {
  /// The session bus, on a loop of its own.
  static func session() throws(BusError) -> Connection {
    try session(in: .current, loop: EventLoop())
  }

  /// Nil if the bus does not say.
  func hasOwner(_ name: String, timeout: Duration = defaultTimeout) -> Bool? {
    (try? wait(.bus, "NameHasOwner", [.string(name)], timeout: timeout)).map { $0 == [.bool(true)] }
  }

  /// Runs the loop until the bus closes, as it does at logout, and keeps `servers` until then.
  func serve(_ servers: AnyObject...) throws(BusError) {
    var isClosed = false
    onClose = { isClosed = true }
    withExtendedLifetime(servers) { loop.run { isClosed } }
    if uniqueName == nil { throw BusError(.noServer, "the session bus refused the connection") }
  }
}

extension Folders {
  static var current: Folders { Folders(.current) }
}

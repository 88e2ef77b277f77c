import DBus
import Linux

extension Connection {
  /// The session bus, on a loop of its own.
  static func sessionBus() throws(BusError) -> Connection {
    try sessionBus(in: .current, loop: EventLoop())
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

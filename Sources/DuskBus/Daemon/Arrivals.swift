import DBus
import Linux

/// Reports when the apps on the bus may have changed. A command that comes and goes within a second,
/// as a status bar's may all day, does not count.
final class Arrivals {
  private var subscription: Subscription?
  private var newcomers: Set<String> = []
  private var hasOneLeft = false
  private var settling: EventLoop.Timer?
  private var secondLook: EventLoop.Timer?

  init(on connection: Connection, onChange: @escaping () -> Void) {
    let loop = connection.loop
    subscription = connection.onOwnerChange(filter: nil) { [unowned self] name, owner in
      guard name.hasPrefix(":") else { return }
      if owner != nil {
        newcomers.insert(name)
      } else if newcomers.remove(name) == nil {
        hasOneLeft = true
      }
      guard settling == nil else { return }
      settling = loop.after(.seconds(1)) { [unowned self] in
        if hasOneLeft || !newcomers.isEmpty { onChange() }
        // A slow app connects well before it asks the portal.
        if !newcomers.isEmpty { secondLook = loop.after(.seconds(4), onChange) }
        newcomers = []
        hasOneLeft = false
        settling = nil
      }
    }
  }
}

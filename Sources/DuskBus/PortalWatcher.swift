import DBus
import DuskCore
import Posix

extension SettingsSource {
  /// Follows the portal. `onValue` gets nil when there is nothing to be learned for now.
  ///
  /// A portal that starts before the desktop has exported its environment picks the wrong
  /// backends for the whole session, so without a desktop it is only read once it runs.
  @discardableResult
  package static func portal(
    on connection: Connection, environment: Environment,
    onValue: @escaping (SystemScheme?) -> Void
  ) -> SettingsSource {
    let source = SettingsSource(
      .portal, on: connection, starting: environment.hasDesktop, onValue: onValue)
    // Changes made while a backend is down are never signalled, and a read starts it again.
    let backends = "org.freedesktop.impl.portal.desktop"
    var restarts = RestartLimit()
    connection.onOwnerChange(filter: ("arg0namespace", backends)) { name, owner in
      if name.hasPrefix(backends + "."), owner != nil || restarts.allowsAnother() {
        source.readAgain()
      }
    }
    return source
  }
}

/// Keeps us from restarting, without end, a service that dies as soon as it is up.
package struct RestartLimit {
  private var recent: [Duration] = []

  package init() {}

  package mutating func allowsAnother() -> Bool {
    let now = EventLoop.now
    recent.removeAll { now - $0 > .seconds(60) }
    guard recent.count < 5 else { return false }
    recent.append(now)
    return true
  }
}

import DBus
import Posix

// What the daemon, the front and duskctl say to each other is private. But a front outlives an
// upgrade, so these names and their meanings stay, and each side ignores what it does not know.
extension Endpoint {
  /// At the daemon.
  ///
  /// - `Attach(b active) → a{sv}`: the caller is the front. The result is a whole `FrontUpdate`.
  /// - `Identify(s connection, s registered_id, s last_kind) → (s app, s kind)`
  /// - `SetActive(b active, b with_sync)`: for `duskctl enable` and `disable`.
  /// - The signal `Update(a{sv})`, to the front.
  package static let frontService = Endpoint(
    name: appearance.name, path: "/local/duskd/Front", interface: "local.duskd.Private.FrontService"
  )

  /// At the portal's name, where the front answers.
  ///
  /// - `Bypass() → b in_use`: from now on, the caller reads the portal's own values.
  /// - `ListCallers() → a{sa{sv}}`, for the daemon: a `CallerRecord` for each connection.
  /// - The signal `PortalSettingChanged(ssv)`, to the daemon: what the portal itself has signalled.
  package static let front = Endpoint(
    name: portal.name, path: "/local/duskd/Front", interface: "local.duskd.Private.Front")
}

extension Connection {
  /// Has this connection see past the front. Returns whether that applies the daemon's overrides,
  /// or nil if there is none. It does not start the portal.
  package func bypassFront() -> Bool? {
    try? wait(.front, "Bypass", timeout: .seconds(2), autoStart: false).first?.bool
  }

  /// The same, with time for a front that has not heard from the daemon yet. False if there is none.
  package func awaitFront(atMost limit: Duration) -> Bool {
    let deadline = EventLoop.now + limit
    var isInUse = bypassFront()
    while isInUse == false, EventLoop.now < deadline {
      loop.run(atMost: .milliseconds(20)) { false }
      isInUse = bypassFront()
    }
    return isInUse == true
  }
}

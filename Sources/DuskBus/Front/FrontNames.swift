import DBus
import Posix

// What the daemon, the front and duskctl say to each other is private. But a front outlives an
// upgrade, so these names and their meanings stay, and each side ignores what it does not know.
extension Endpoint {
  /// At the daemon.
  ///
  /// - `Attach(b active) → a{sv}`: from the portal's connection only. The result is a whole `FrontUpdate`.
  /// - `Identify(s connection, s registered_id, s last_kind) → (s app, s kind, s process, s former_app)`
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

/// What stands between the running portal and the bus.
package enum FrontState {
  /// The portal has no front, or is not running.
  case absent
  /// Neither a front nor the portal answers.
  case silent
  /// The front gives apps the portal's own values.
  case standingDown
  case inUse
}

extension Connection {
  /// Asks the front, and so has this connection see past it. It does not start the portal.
  package func frontState() -> FrontState {
    do {
      let reply = try wait(.front, "Bypass", timeout: .seconds(2), autoStart: false)
      return reply.first?.bool == true ? .inUse : .standingDown
    } catch {
      return error.name == .noReply ? .silent : .absent
    }
  }

  /// The same, with time for a front that has not heard from the daemon yet.
  package func awaitFront(atMost limit: Duration) -> FrontState {
    var state = FrontState.absent
    poll(atMost: limit) {
      state = frontState()
      return state != .standingDown
    }
    return state
  }

  /// The process of the running portal's front. It waits for the bus.
  package var frontProcess: FrontProcess? {
    processID(of: Endpoint.portal.name).flatMap(FrontProcess.find(ofPortal:))
  }
}

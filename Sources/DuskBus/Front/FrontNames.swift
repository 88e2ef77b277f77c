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

  /// At the daemon, for the desktops' scripts. A process id is text, since KWin's cannot choose the
  /// type of a number; an empty one stands for the session.
  ///
  /// - `GetMode(s pid) → sssss`: the mode, empty for a process that is no app; then the menu's title
  ///   and its three labels.
  /// - `Choose(s pid, s choice)`: a mode or `toggle`. What goes wrong is shown in a notification.
  /// - `ListFreeKeys() → as`: the accelerators for the app and the session, each empty if it is in use.
  /// - `AskScriptForFocus() → i pid`, for duskctl.
  package static let windows = Endpoint(
    name: appearance.name, path: "/local/duskd/Front", interface: "local.duskd.Private.Windows")

  /// At a desktop's script, which answers only the daemon.
  ///
  /// - `GetFocusedProcess() → i pid`
  package static let desktopScript = Endpoint(
    name: "local.duskd.DesktopScript", path: "/local/duskd/DesktopScript",
    interface: "local.duskd.Private.DesktopScript")

  /// At an adapter's unique name.
  ///
  /// - `Report() → a{su}`: an `AdapterReport`, once the app's windows have settled.
  package static func adapter(at name: BusName) -> Endpoint {
    Endpoint(name: name, path: "/", interface: "local.duskd.Private.Adapter")
  }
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
    loop.keepAsking(atMost: limit) {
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

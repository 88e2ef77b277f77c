import DBus
import Linux

/// The version of what the daemon, the front, the plugins and duskctl say to each other in private.
/// It is in every name that they use, so parts of two versions do not find each other, and each
/// acts as it does alone. Raise it, here and in Sources/Plugins, when a message changes its meaning.
package let privateVersion = 2

extension ObjectPath {
  package static let `private` = ObjectPath(stringLiteral: "/local/duskd/Private\(privateVersion)")
}

extension Endpoint {
  /// At the daemon, for duskctl and the window. `Parts.inspection` has its members.
  package static let inspection = Endpoint(private: "Inspection", at: appearance.name)

  /// At the daemon.
  ///
  /// - `Attach(b active) → a{sv}`: from the portal's connection only. The result is a whole `FrontUpdate`.
  /// - `Identify(s connection, s registered_id, s last_kind) → (s app, s kind, s process)`
  /// - `SetActive(b active)`: for `duskctl enable` and `disable`.
  /// - The signal `Update(a{sv})`, to the front.
  package static let frontService = Endpoint(private: "FrontService", at: appearance.name)

  /// At the portal's name, where the front answers.
  ///
  /// - `Bypass() → b in_use`: from now on, the caller reads the portal's own values.
  /// - `ListCallers(as apps) → a{sa{sv}}`, for the daemon: a `CallerRecord` for each connection that may
  ///   be one of those apps, or for all.
  /// - The signal `PortalSettingChanged(ssv)`, to the daemon: what the portal itself has signalled.
  package static let front = Endpoint(private: "Front", at: portal.name)

  /// At the daemon, for the desktops' scripts. A subject is a process id as text, since KWin's cannot
  /// choose the type of a number, and may go on with KWin's id for the window. An empty one is the session.
  ///
  /// - `GetMenu(s subject) → (s title, as labels, as choices, as checked)`: no choices for a process that
  ///   is no app.
  /// - `Choose(s subject, s choice)`: one of those, or `toggle`. What goes wrong is shown in a notification.
  /// - `ListFreeKeys() → aas`: the accelerators to try, for the app and for the session.
  /// - `AskScriptForFocus() → i pid`, for duskctl.
  package static let windows = Endpoint(private: "Windows", at: appearance.name)

  /// At GNOME's extension.
  ///
  /// - `GetFocusedProcess() → i pid`, for the daemon only.
  /// - `GetKeys() → as`: the accelerators that it holds for the app and the session, or empty ones.
  /// - `RenewKeys()`: has it call `ListFreeKeys` again.
  package static let desktopScript = Endpoint(
    private: "DesktopScript", at: "local.duskd.DesktopScript")

  /// At GNOME's extension and KWin's effect, which have the name while they can invert. For the daemon only.
  ///
  /// - `Renew(b any)`: the inverted apps have changed. While there are any, it asks `inverterService`.
  /// - `ListProcesses() → ai`: that of each window, from the top, but for menus and splash screens.
  /// - `FindProcess(s window) → i pid`, on KWin only.
  /// - `Measure(i pid) → d`: the lightness of its largest window, as the app draws it; negative for none.
  package static let inverter = Endpoint(
    private: "Inverter", at: BusName(stringLiteral: "local.duskd.Inverter\(privateVersion)"))

  /// At the daemon.
  ///
  /// - `GetInversion(s pid) → s`: the scheme into which that process's windows are inverted now, or `never`.
  package static let inverterService = Endpoint(private: "InverterService", at: appearance.name)

  /// At an adapter's unique name.
  ///
  /// - `Report(b with_new_picture) → a{su}`: an `AdapterReport`, once the app's windows have settled.
  package static func adapter(at name: BusName) -> Endpoint {
    Endpoint(private: "Adapter", at: name)
  }

  private init(private part: String, at name: BusName) {
    let interface = InterfaceName(stringLiteral: "local.duskd.Private\(privateVersion).\(part)")
    self.init(name: name, path: .private, interface: interface)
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

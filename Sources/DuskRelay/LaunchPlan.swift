import DuskCore
import DuskDesktop
import Posix
import Text
import XDG

/// The variables with which `duskctl run` starts a command, and what it says about them. It does no
/// I/O.
package struct LaunchPlan: Equatable {
  /// How the app's override can get to it.
  package enum Route: Equatable {
    /// The process has a `RunName`, under which the front reaches it.
    case name
    case relay(address: String)
    /// A sandbox gets no relay, only variables.
    case sandbox
    /// The front reaches a sandbox, under the id of that sandbox.
    case front(as: String?)
    case none(reason: String)
  }

  private static let addressVariable = "DBUS_SESSION_BUS_ADDRESS"

  /// Before a variable's name, this keeps what it was, so that a nested `run` can undo our change.
  private static let formerPrefix = "DUSK_FORMER_"

  /// An empty value unsets the variable.
  package private(set) var variables: [String: String] = [:]
  package private(set) var notices: [String] = []

  /// `environment` has the real bus's address. `state` is the app's, and is asked for only where it
  /// matters, since a daemon that hangs would hold up the launch.
  package init(
    app: AppID, route: Route, forcesTheme: Bool, isAlreadyRunning: Bool, environment: Environment,
    state: () -> State?
  ) {
    for (name, former) in environment.variables {
      guard let changed = name.after(prefix: Self.formerPrefix) else { continue }
      variables[name] = ""
      variables[changed] = String(former.dropFirst())
    }
    let environment = environment.adding(variables)
    // A nested `run` goes to the real bus, not through the outer relay.
    variables[Self.addressVariable] = environment[Self.addressVariable]
    if isAlreadyRunning {
      notices.append(
        "\(app) is already running, and may hand this launch to that copy, which does not obey "
          + "the override. Quit it first")
    }
    switch route {
    case .name:
      if forcesTheme { forceTheme(in: environment, state: state) }
    case .relay(let address):
      variables[Self.addressVariable] = address
      if forcesTheme { forceTheme(in: environment, state: state) }
    case .sandbox:
      pin(app, to: state(), in: environment)
    case .front(let id):
      if let id, id != app.description {
        notices.append("a sandbox obeys the override of its own id, \(id)")
      }
    case .none(let reason):
      notices.append("\(app) will not obey its override: \(reason)")
    }
  }

  /// While a sandbox would show the system's scheme anyway, it is left to follow.
  private mutating func pin(_ app: AppID, to state: State?, in environment: Environment) {
    guard let state, !state.isLeftToSystem else {
      return notices.append(
        "\(app) is sandboxed, so an override takes effect only when it restarts")
    }
    notices.append("\(app) is sandboxed, so it stays \(state.scheme.rawValue) until it restarts")
    set("ADW_DEBUG_COLOR_SCHEME", "prefer-" + state.scheme.rawValue, in: environment)
    set("GTK_THEME", Self.gtkTheme(for: state.scheme), in: environment)
  }

  private mutating func forceTheme(in environment: Environment, state: () -> State?) {
    set("GTK_USE_PORTAL", "1", in: environment)
    // In place of the desktop's theme or the user's own, it would take their icons away.
    if !Desktops.named(in: environment).paintsApps, environment["QT_QPA_PLATFORMTHEME"] == nil {
      set("QT_QPA_PLATFORMTHEME", "xdgdesktopportal", in: environment)
    }
    set("GDK_DEBUG", (environment["GDK_DEBUG"].map { $0 + "," } ?? "") + "portals", in: environment)
    let isX11 = environment["WAYLAND_DISPLAY"] == nil || environment["GDK_BACKEND"] == "x11"
    if isX11, let scheme = state()?.scheme {
      notices.append("on X11, a GTK app stays \(scheme.rawValue) until it restarts")
      set("GTK_THEME", Self.gtkTheme(for: scheme), in: environment)
    }
  }

  private mutating func set(_ name: String, _ value: String, in environment: Environment) {
    variables[name] = value
    // With the sign, even an empty one is set.
    variables[Self.formerPrefix + name] = "=" + (environment[name] ?? "")
  }

  private static func gtkTheme(for scheme: Scheme) -> String {
    scheme == .dark ? "Adwaita:dark" : "Adwaita"
  }
}

import DBus
import DuskBus
import DuskCore
import DuskFiles
import DuskRelay
import Glibc
import Posix

/// Works out the environment in which `duskctl run` starts a command. Nothing here may keep the
/// command from starting.
struct Launch {
  private static let addressVariable = "DBUS_SESSION_BUS_ADDRESS"

  private let command: [String]
  private let givenApp: AppID?
  private let forcesTheme: Bool
  /// A nested `run` goes to the real bus, not through the outer relay.
  private let environment = Environment.current.withoutRelay

  init(_ command: [String], app: AppID?, forcesTheme: Bool) {
    let inner = ExecLine.withoutEnv(command)
    self.command = inner.isEmpty ? command : inner
    givenApp = app
    self.forcesTheme = forcesTheme

  }

  /// Starts the relay, and returns the variables to set.
  func prepare() -> [String: String] {
    let app = givenApp ?? defaultApp
    var variables: [String: String] = [:]
    variables[Self.addressVariable] = environment[Self.addressVariable]
    do {
      let bus = try Connection.session(in: environment, loop: EventLoop())
      let state = { try? bus.state(of: app, timeout: .seconds(1)) }
      if sandboxedApp != nil || Confinement(of: getpid()) != .host {
        return variables.merging(pinning(app, state())) { $1 }
      }
      if bus.isRunningUnwrapped(app, program: command[0]) {
        Log.warning(
          "\(app) is already running, and may hand this launch to that copy, which does not obey "
            + "the override. Quit it first")
      }
      variables[Self.addressVariable] = try RelayLaunch.start(
        app: app, rewritesTheme: forcesTheme, environment: environment)
      if forcesTheme { variables.merge(toolkitVariables(state)) { $1 } }
    } catch {
      Log.warning("\(app) will not obey its override: \(error)")
    }
    return variables
  }

  private var defaultApp: AppID {
    let program = command[0].baseName
    let id = sandboxedApp ?? DesktopEntries(in: Folders(environment).allData).id(launching: program)
    return AppID(approximating: id ?? program)
  }

  /// The id of the Flatpak or Snap that the command starts, if it starts one.
  private var sandboxedApp: String? {
    let program = command[0].baseName
    let path = environment.path(of: command[0]) ?? command[0]
    func snapID(_ name: String) -> String {
      name.cut(at: ".").map { "\($0)_\($1)" } ?? "\(name)_\(name)"
    }
    if ["flatpak", "snap"].contains(program), let run = command.firstIndex(of: "run") {
      let name = command[(run + 1)...].first { !$0.hasPrefix("-") } ?? program
      let parts = name.parts("/")
      return program == "snap" ? snapID(name) : parts.first { $0 != "app" } ?? program
    }
    if path.parentPath.hasSuffix("/flatpak/exports/bin") { return program }
    let isSnap =
      path.parentPath.hasSuffix("/snap/bin") || Files.destination(of: path).baseName == "snap"
    return isSnap ? snapID(program) : nil
  }

  /// A sandbox gets no relay. While it would show the system's scheme anyway, it is left to follow.
  private func pinning(_ app: AppID, _ state: State?) -> [String: String] {
    guard let state, !state.isLeftToSystem else {
      Log.warning("\(app) is sandboxed, so an override takes effect only when it restarts")
      return [:]
    }
    Log.warning("\(app) is sandboxed, so it stays \(state.scheme.rawValue) until it restarts")
    return [
      "ADW_DEBUG_COLOR_SCHEME": "prefer-" + state.scheme.rawValue, "GTK_THEME": gtkTheme(state),
    ]
  }

  private func toolkitVariables(_ state: () -> State?) -> [String: String] {
    var variables = [
      "GTK_USE_PORTAL": "1", "QT_QPA_PLATFORMTHEME": "xdgdesktopportal",
      "GDK_DEBUG": (environment["GDK_DEBUG"].map { $0 + "," } ?? "") + "portals",
    ]
    let isX11 = environment["WAYLAND_DISPLAY"] == nil || environment["GDK_BACKEND"] == "x11"
    if isX11, let state = state() {
      Log.warning("on X11, a GTK app stays \(state.scheme.rawValue) until it restarts")
      variables["GTK_THEME"] = gtkTheme(state)
    }
    return variables
  }

  private func gtkTheme(_ state: State) -> String {
    state.scheme == .dark ? "Adwaita:dark" : "Adwaita"
  }
}

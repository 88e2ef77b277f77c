import DuskBus
import Linux

/// A graphical session that is just beginning, as far as it can be seen from outside.
struct NewSession {
  private static let displays = ["DISPLAY", "WAYLAND_DISPLAY"]
  private static let nameVariable = "XDG_CURRENT_DESKTOP"
  /// How the names of compositors' own sockets start, which end in the process's id.
  private static let sockets = ["SWAYSOCK": "sway-ipc.", "NIRI_SOCKET": "niri."]

  private(set) var variables: Environment
  /// A compositor that is run over ssh, as for a test, is no login.
  private(set) var isOnScreen = true
  /// For a compositor that does not say.
  private var likelyName: String?
  private var compositor: Int32?

  init(variables: Environment) { self.variables = variables }

  /// Waits until the script has become the desktop, since its later lines set more variables. Nil if
  /// the desktop has a bus of its own, which cannot be known here.
  init?(afterScript pid: Int32, with own: Environment, _ loop: EventLoop, patience: Duration) {
    let process = ProcessFiles(pid)
    func program() -> String { process.executable?.baseName ?? "" }
    // These become the next program, within moments.
    let steps = LoginShell.bourneShells + ["env", "ssh-agent", "dbus-launch"]
    variables = own
    loop.keepAsking(atMost: patience) {
      guard !(steps + [""]).contains(program()) else { return process.status == nil }
      // In the middle of an exec it shows none.
      let shown = process.environment.variables
      variables = own.adding(shown)
      return !shown.isEmpty
    }
    guard process.status != nil, program() != "dbus-run-session" else { return nil }
  }

  /// Nil if none listens.
  init?(ofCompositorIn folders: Folders, _ loop: EventLoop) {
    guard let runtime = folders.runtime else { return nil }
    let names = Files.names(in: runtime).filter {
      $0.after(prefix: "wayland-").flatMap { Int($0) } != nil
    }
    var found: (name: String, pid: Int32)?
    // The socket is there a moment before it listens.
    loop.keepAsking(atMost: .seconds(1)) {
      found =
        names.lazy.compactMap { name in
          (try? Socket(connectingTo: "\(runtime)/\(name)").peer()).map { (name, $0) }
        }.first
      return found != nil || names.isEmpty
    }
    guard let found else { return nil }
    let process = ProcessFiles(found.pid)
    variables = process.environment.adding(["WAYLAND_DISPLAY": found.name])
    variables["DISPLAY"] = nil
    compositor = found.pid
    likelyName = process.arguments.first?.baseName
    isOnScreen = variables["XDG_VTNR"] != nil || variables["XDG_SESSION_TYPE"] == "wayland"
  }

  func hasDisplay(of other: Environment) -> Bool {
    Self.displays.contains { other[$0] != nil && other[$0] == variables[$0] }
  }

  /// What the user manager lacks of this session, or still has of an earlier one. An empty value
  /// unsets. Nothing, while it has the variables of another session that is still there.
  func changes(to manager: Environment, _ folders: Folders) -> [String: String] {
    let isOurs = hasDisplay(of: manager)
    guard isOurs || !Self.hasLiveDisplay(manager, folders) else { return [:] }
    var changes: [String: String] = [:]
    for name in Self.displays + ["XAUTHORITY"] where manager[name] != variables[name] {
      changes[name] = isOurs ? manager[name] == nil ? variables[name] : nil : variables[name] ?? ""
    }
    // It tells only its children of these, and hooks are none.
    for (name, prefix) in Self.sockets {
      guard let compositor, let runtime = folders.runtime else { break }
      let socket = Files.names(in: runtime).first {
        $0.hasPrefix(prefix) && $0.hasSuffix(".\(compositor).sock")
      }
      let path = socket.map { "\(runtime)/\($0)" }
      if manager[name] != path { changes[name] = path ?? "" }
    }
    // A name that duskd does not know may be one that the user has chosen for this session.
    let isAnother = DesktopFacts(in: manager) != DesktopFacts(in: variables)
    if manager.desktops.isEmpty || !isOurs || isAnother && !variables.desktops.isEmpty {
      changes[Self.nameVariable] = variables[Self.nameVariable] ?? likelyName
    }
    return changes
  }

  private static func hasLiveDisplay(_ variables: Environment, _ folders: Folders) -> Bool {
    let wayland = variables["WAYLAND_DISPLAY"].map(folders.waylandSocket)
    let x11 = variables["DISPLAY"]?.after(prefix: ":")?.parts(".").first.map {
      "/tmp/.X11-unix/X" + $0
    }
    return [wayland, x11].compactMap { $0 }.contains { (try? Socket(connectingTo: $0)) != nil }
  }
}

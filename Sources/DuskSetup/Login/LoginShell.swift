import DBus
import DuskBus
import Linux

/// The shell whose profile is read as the user logs in.
struct LoginShell {
  static let bourneShells = ["sh", "dash", "ash", "ksh", "mksh", "bash", "zsh"]
  /// In the order in which bash looks for them. It reads only the first.
  static let bashProfiles = [".bash_profile", ".bash_login", ".profile"]

  let program: String
  /// What it starts with.
  private(set) var environment: Environment

  init(_ environment: Environment, program named: String? = nil) {
    // greetd has sh read ~/.profile, whatever the user's shell is.
    program =
      named ?? (Self.loginService(environment) == "greetd" ? "sh" : environment["SHELL"] ?? "sh")
    // A profile must neither start a desktop nor reach the one that runs, as with xrandr.
    self.environment = environment.adding([
      "DISPLAY": "none", "WAYLAND_DISPLAY": "none", "DBUS_SESSION_BUS_ADDRESS": "disabled:",
    ])
    self.environment["XDG_VTNR"] = nil
    guard let folder = environment["ZDOTDIR"], name == "zsh" else { return }
    // If zsh's own files export it, then a login starts without it.
    self.environment["ZDOTDIR"] = nil
    if Self.variables(printedBy: command, in: self.environment)?["ZDOTDIR"] != folder {
      self.environment["ZDOTDIR"] = folder
    }
  }

  var name: String { program.baseName }

  /// It logs in, and prints its variables.
  var command: [String] { [program, "-l", "-c", "echo; env"] }

  /// Nil for a shell that takes no sh script.
  var profile: String? {
    let home = environment.home
    switch name {
    case "zsh":
      // By now it has read .zshenv, which need not export that.
      let asking = [program, "-c", "echo; echo ZDOTDIR=$ZDOTDIR"]
      return (Self.variables(printedBy: asking, in: environment)?["ZDOTDIR"] ?? home) + "/.zprofile"
    case "bash":
      return Self.bashProfiles.map { "\(home)/\($0)" }.first(where: Files.exists) ?? home
        + "/.profile"
    default:
      return Self.bourneShells.contains(name) ? home + "/.profile" : nil
    }
  }

  /// Nil if it fails, hangs or prints none, as when a profile turns into another program.
  static func variables(printedBy command: [String], in environment: Environment) -> Environment? {
    // What a profile has started in the background ends with it.
    let tidily = ["sh", "-c", #""$@"; status=$?; trap "" TERM; kill 0; exit $status"#, "sh"]
    let result = try? Process.output(
      of: tidily + command, environment: environment, limit: .seconds(5))
    guard let result, result.status == .exited(0), result.text.contains(text: "=") else {
      return nil
    }
    return Environment(entries: result.text.parts("\n"))
  }

  private static func loginService(_ environment: Environment) -> String? {
    let session = Endpoint(
      name: "org.freedesktop.login1", path: "/org/freedesktop/login1/session/auto",
      interface: "org.freedesktop.login1.Session")
    let bus = try? Connection(address: Address.systemBus(in: environment), loop: EventLoop())
    return bus?.property("Service", of: session)?.string
  }
}

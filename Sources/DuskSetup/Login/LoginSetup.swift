import DuskApps
import DuskFiles
import Linux

/// What starts the daemon and loads the adapters in a session that systemd does not start.
struct LoginSetup {
  static let pathUnit = "duskd-login.path"
  static let bourneShells = ["sh", "dash", "ash", "ksh", "mksh", "bash", "zsh"]
  /// In the order in which bash looks for them. It reads only the first.
  private static let bashProfiles = [".bash_profile", ".bash_login", ".profile"]

  let environment: Environment
  private var folders: Folders { environment.folders }

  /// Whether a login loads the adapters by any of the user's files.
  var loadsAdapters: Bool {
    scripts.contains(where: UserFiles.hasBlock) || Files.exists(fishFile)
  }

  var startsDaemon: Bool { Files.exists(autostartEntry) }

  /// Files of our own, which do nothing where they are not needed.
  func writeStarters(_ duskctl: String, forSystemd: Bool, with files: UserFiles) throws {
    if forSystemd { try files.create(unitDropIn, "[Unit]\nWants=\(Self.pathUnit)\n") }
    let program = KeyFile.escape(ExecLine.quote(duskctl).escaping(["%": "%%"]))
    try files.create(
      autostartEntry,
      """
      [Desktop Entry]
      Type=Application
      Name=duskd
      TryExec=\(KeyFile.escape(duskctl))
      Exec=\(program) \(Login.command) \(Login.Starter.autostart.rawValue)
      X-systemd-skip=true

      """)
  }

  /// A console runs it, as do most display managers before a Wayland session.
  func writeProfile(_ adapters: Adapters, with files: UserFiles) throws {
    guard !adapters.variables.isEmpty else { return }
    let shell = environment["SHELL"]?.baseName ?? "sh"
    switch shell {
    case "fish":
      try files.create(fishFile, fishText(adapters))
    case _ where Self.bourneShells.contains(shell):
      let path = profile(of: shell)
      try files.insertBlock(exports(adapters, for: path), in: path)
    default:
      throw ManualEdit(
        reason:
          "duskd does not know the profile of \(shell.quoted). Have it add these to its variables",
        lines: adapters.variables.map { "\($0.name)=\($0.item)" }.joined(separator: "\n"))
    }
  }

  /// The first is a display manager's, and the second is what `startx` runs in place of it.
  var scriptsOfX11: [String] {
    let isDebians = Files.exists("/etc/X11/Xsession.d/40x11-common_xsessionrc")
    return [inHome(isDebians ? ".xsessionrc" : ".xprofile")]
      + [inHome(".xinitrc")].filter(Files.exists)
  }

  func writeScriptOfX11(
    _ path: String, _ adapters: Adapters, duskctl: String, with files: UserFiles
  ) throws {
    let command = "\(duskctl.shellQuoted) \(Login.command) \(Login.Starter.script.rawValue) $$"
    try files.insertBlock(
      exports(adapters, for: path) + ["(\(command) </dev/null >/dev/null 2>&1 &)"], in: path)
  }

  /// Each by itself, so that one which is refused stops no other.
  func undo(_ files: UserFiles, _ report: SetupReport) {
    for path in scripts { report.attempt { try files.removeBlock(from: path) } }
    for path in [fishFile, autostartEntry, unitDropIn] {
      report.attempt { try files.withdraw(path) }
    }
  }

  private var unitDropIn: String { folders.config + "/systemd/user/default.target.d/duskd.conf" }
  private var autostartEntry: String { folders.config + "/autostart/duskd.desktop" }
  private var fishFile: String { folders.config + "/fish/conf.d/duskd.fish" }

  private var scripts: [String] {
    let names = Self.bashProfiles + [".zprofile", ".xsessionrc", ".xprofile", ".xinitrc"]
    return Set(names.map(inHome) + [profile(of: "zsh")]).sorted()
  }

  private func inHome(_ name: String) -> String { "\(folders.home)/\(name)" }

  private func profile(of shell: String) -> String {
    if shell == "zsh" { return (environment["ZDOTDIR"] ?? folders.home) + "/.zprofile" }
    let first = shell == "bash" ? Self.bashProfiles.map(inHome).first(where: Files.exists) : nil
    return first ?? inHome(".profile")
  }

  /// They run no program, so that they can neither fail nor wait. None for a file in which the
  /// user runs `duskctl env`.
  private func exports(_ adapters: Adapters, for path: String) -> [String] {
    let hasLine = lines(of: (try? Files.read(path)) ?? []).contains {
      $0.contains(text: "duskctl env") && !$0.trimmed.hasPrefix("#")
    }
    guard !hasLine, !adapters.variables.isEmpty else { return [] }
    let additions = adapters.variables.map { variable in
      let (name, separator, item) = (variable.name, variable.separator, variable.item.shellQuoted)
      return
        "  case \"\(separator)${\(name)-}\(separator)\" in *\(separator)\(item)\(separator)*) ;; "
        + "*) export \(name)=\"${\(name):+$\(name)\(separator)}\"\(item) ;; esac"
    }
    return ["if [ -d \(adapters.folder.shellQuoted) ]; then"] + additions + ["fi"]
  }

  private func fishText(_ adapters: Adapters) -> String {
    let additions = adapters.variables.map { variable in
      let (name, separator, item) = (variable.name, variable.separator, variable.item.shellQuoted)
      return "  contains -- \(item) (string split -- \(separator) \"$\(name)\")\n"
        + "  or set -gx \(name) (string join -n -- \(separator) $\(name) \(item))\n"
    }
    return
      "if status is-login; and test -d \(adapters.folder.shellQuoted)\n\(additions.joined())end\n"
  }
}

import DuskApps
import DuskFiles
import Linux

/// Loads the adapters in a session that systemd does not start. A console runs the login shell's
/// profile, as do most display managers before a Wayland session.
struct ProfileStep: SetupStep {
  let setup: Setup
  private var adapters: Adapters { setup.adapters }
  private var environment: Environment { setup.places.ofServices }
  private var isNeeded: Bool { !adapters.variables.isEmpty && !setup.isStartedBySystemd }

  func apply(with files: UserFiles) -> [SetupFact] {
    guard isNeeded else { return [] }
    let shell = LoginShell(environment)
    // The user may have seen to it, in any of their files.
    guard lacks(of: shell) != [] else { return [] }
    return attempt {
      if shell.name == "fish" { return try files.create(fishFile(in: environment).path, fishText) }
      guard let profile = shell.profile else {
        guard !adapters.variables.allSatisfy({ $0.isSet(in: setup.environment) }) else { return }
        let additions = adapters.variables.map { "\($0.name)=\($0.item)" }
        throw SetupFact.unknownShell(shell.name, additions: additions)
      }
      try files.insertBlock(adapters.exports, in: profile)
    }
  }

  /// From a console, nothing says which desktop the user will start.
  func check() -> [SetupFact] {
    guard isNeeded, environment.hasDesktop || setup.session == nil else { return [] }
    let shell = LoginShell(environment)
    // Where a login shows nothing, its profile has to do.
    return lacks(of: shell)
      ?? shell.profile.map {
        OwnLines(path: $0, marks: []).lacks(adapters.exports.joined(separator: "\n"))
      } ?? []
  }

  func undo(with files: UserFiles) -> [SetupFact] {
    let inHome = (LoginShell.bashProfiles + [".zprofile"]).map { "\(environment.home)/\($0)" }
    let ofZsh = [
      environment["ZDOTDIR"].map { $0 + "/.zprofile" },
      LoginShell(environment, program: "zsh").profile,
    ]
    return Set(inHome + ofZsh.compactMap { $0 }).sorted().flatMap(files.takeBlocksOut)
      + setup.places.all.flatMap { fishFile(in: $0).withdraw(with: files) }
  }

  private func lacks(of shell: LoginShell) -> [SetupFact]? {
    setup.lacks(after: shell.command, by: shell.name, in: shell.environment)
  }

  private func fishFile(in environment: Environment) -> OwnLines {
    OwnLines(
      path: environment.folders.config + "/fish/conf.d/duskd.fish", marks: [OwnLines.ofAdapters])
  }

  private var fishText: String {
    let additions = adapters.variables.map { variable in
      let (name, separator, item) = (variable.name, variable.separator, variable.item.shellQuoted)
      return "  contains -- \(item) (string split -- \(separator) \"$\(name)\")\n"
        + "  or set -gx \(name) (string join -n -- \(separator) $\(name) \(item))\n"
    }
    return
      "if status is-login; and test -d \(adapters.folder.shellQuoted)\n\(additions.joined())end\n"
  }
}

extension Adapters {
  /// For sh. They run no program, so that they can neither fail nor wait.
  var exports: [String] {
    let additions = variables.map { variable in
      let (name, separator, item) = (variable.name, variable.separator, variable.item.shellQuoted)
      return
        "  case \"\(separator)${\(name)-}\(separator)\" in *\(separator)\(item)\(separator)*) ;; "
        + "*) export \(name)=\"${\(name):+$\(name)\(separator)}\"\(item) ;; esac"
    }
    return additions.isEmpty ? [] : ["if [ -d \(folder.shellQuoted) ]; then"] + additions + ["fi"]
  }
}

import DuskFiles
import Linux

/// Loads the adapters and starts the daemon from the user's script of an X11 session.
struct X11ScriptStep: SetupStep {
  let setup: Setup
  private var environment: Environment { setup.environment }

  func apply(with files: UserFiles) -> [SetupFact] {
    scripts.flatMap { path in attempt { try files.insertBlock(block, in: path) } }
  }

  /// The last line, since the user may set the variables in a way of their own.
  func check() -> [SetupFact] {
    guard environment.hasDesktop else { return [] }
    return scripts.flatMap { OwnLines(path: $0, marks: []).lacks(startingLine) }
  }

  func undo(with files: UserFiles) -> [SetupFact] {
    Set([".xsessionrc", ".xprofile", ".xinitrc"].map(inHome) + [ofStartx]).sorted()
      .flatMap(files.takeBlocksOut)
  }

  /// The first is a display manager's, and the second is what `startx` runs in place of it.
  private var scripts: [String] {
    guard environment["WAYLAND_DISPLAY"] == nil, !setup.isStartedBySystemd else { return [] }
    let isDebians = Files.exists("/etc/X11/Xsession.d/40x11-common_xsessionrc")
    return [inHome(isDebians ? ".xsessionrc" : ".xprofile")] + [ofStartx].filter(Files.exists)
  }

  private var ofStartx: String { environment["XINITRC"] ?? inHome(".xinitrc") }

  private var block: [String] { setup.adapters.exports + [startingLine] }

  private var startingLine: String {
    let command =
      "\(setup.duskctl.shellQuoted) \(Login.command) \(Login.Starter.script.rawValue) $$"
    return "(\(command) </dev/null >/dev/null 2>&1 &)"
  }

  private func inHome(_ name: String) -> String { "\(environment.home)/\(name)" }
}

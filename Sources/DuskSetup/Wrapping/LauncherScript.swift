import DuskCore
import DuskLaunch
import Text
import XDG

/// The first word of a wrapped Exec line. It starts the app even when it is run by itself, as key
/// bindings do, and after `unwrap` or duskd's removal, as copies of the entry need.
struct LauncherScript {
  /// Nil once the app is unwrapped.
  var run: (duskctl: String, forcesTheme: Bool)?
  /// The entry's own, without field codes.
  let command: [String]

  init(run: (duskctl: String, forcesTheme: Bool)?, exec: [String]) {
    self.run = run
    // Flatpak's marks stand around a field code.
    command = exec.filter { !($0.hasPrefix("%") && $0.utf8.count == 2) && !$0.hasPrefix("@@") }
  }

  /// What a script that `text` wrote runs the app through.
  static func run(in text: String) -> (duskctl: String, forcesTheme: Bool)? {
    guard let words = text.parts("\n").first(where: { $0.hasPrefix("[ -x ") }).map(ExecLine.split),
      words.count > 2
    else { return nil }
    return (words[2], words.contains("--force-theme"))
  }

  func text(for app: AppID) -> String {
    let relay = run.map { duskctl, forcesTheme in
      let options = "--app=\(app)" + (forcesTheme ? " --force-theme" : "")
      return
        "[ -x \(duskctl.shellQuoted) ] && exec \(duskctl.shellQuoted) run \(options) -- \"$@\"\n"
    }
    return """
      #!/bin/sh
      # Written by 'duskctl wrap'. Remove it once no copy of the app's entry names it.
      if [ "$1" = \(WrappedCommand.separator) ]; then shift; else set -- \(command.map(\.shellQuoted).joined(separator: " ")) "$@"; fi
      \(relay ?? "")exec "$@"

      """
  }
}

import DBus
import DuskBus
import Linux

// The desktop's part of `enable` and `disable`.
extension DesktopSession {
  /// Returns what the user should know.
  package func addControls(duskctl: String) throws -> [String] {
    guard display.hasDesktop else { return [] }
    let used = desktop.shortcutsInUse()
    return try desktop.addControls(duskctl: duskctl)
      + Shortcut.allCases.filter(used.contains).map {
        translated(
          "{key} is in use, so it was left alone; give another key the command: {command}",
          ["key": $0.title, "command": $0.command()])
      }
  }

  /// On every desktop, whether or not it runs. Returns what could not be done.
  package func giveBack(running: DesktopFacts?) -> [String] {
    let hadXfconf = isRunning(Endpoint.xfconf.name)
    var failures = Ledgers(in: self).restoreAll(runningOn: running)
    for facts in DesktopFacts.all {
      do { try desktop(facts).removeControls() } catch { failures.append("\(error)") }
    }
    if !hadXfconf { endXfconf() }
    return failures
  }
}

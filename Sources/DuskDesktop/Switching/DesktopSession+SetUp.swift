import DBus
import DuskBus

// The desktops' part of `disable`: on every one, whether or not it runs. Each returns what could not
// be done.
extension DesktopSession {
  package func giveBack(running: DesktopFacts?) -> [String] {
    leavingNoXfconf { Ledgers(in: self).restoreAll(runningOn: running) }
  }

  package func removeControls() -> [String] {
    leavingNoXfconf {
      DesktopFacts.all.compactMap { facts in
        do { try desktop(facts).removeControls() } catch { return "\(error)" }
        return nil
      }
    }
  }

  private func leavingNoXfconf(_ work: () -> [String]) -> [String] {
    let hadXfconf = isRunning(Endpoint.xfconf.name)
    defer { if !hadXfconf { endXfconf() } }
    return work()
  }
}

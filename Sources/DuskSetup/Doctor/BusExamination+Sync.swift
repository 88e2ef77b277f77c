import DBus
import DuskApps
import DuskBus
import Linux

// What the doctor can tell of desktop sync and the hooks' last runs.
extension BusExamination {
  private static let otherSwitchers = ["darkman", "yin_yang", "yin-yang", "koi"]

  func examineSyncAndHooks() {
    guard let status = bus.daemonStatus else { return }
    switch status.sync {
    case .off:
      findings.fine("The desktop's own setting is left alone")
    case .unsupported:
      findings.note(
        "duskd does not know how to set this desktop's own scheme", remedy: "A hook can do that")
    case .automatic:
      findings.note(
        "\(desktop.title) switches between light and dark by itself, so duskd follows it and sets nothing",
        remedy: "For one switch, turn that off under System Settings, Global Theme")
    case .on where status.syncFailure.isEmpty:
      findings.fine("The desktop's own setting moves with the session")
    case .on:
      findings.fault(
        "On the desktop, \(status.syncFailure)",
        remedy: "Mend that, or set sync = false under [desktop]")
    }
    if !status.workerFailure.isEmpty, status.workerFailure != status.syncFailure {
      findings.fault(
        "The daemon could not read the desktop's themes or settings: \(status.workerFailure)",
        remedy: "Read why: journalctl --user -u duskd")
    }
    for name in runningSwitchers {
      findings.note(
        "\(name) is running, and switches between light and dark too",
        remedy: "Use only one of the two")
    }
    for failure in status.hookFailures {
      findings.fault(
        "The hook \(failure)", remedy: "Run it by hand, with dark or light as its argument")
    }
  }

  private var runningSwitchers: [String] {
    let programs = ProcessFiles.ownProcesses.compactMap {
      Program(command: ProcessFiles($0).arguments)?.name.asciiLowercased
    }
    let shell = Endpoint("org.gnome.Shell", interface: "org.gnome.Shell.Extensions")
    let info = try? ask(shell, "GetExtensionInfo", [.string("nightthemeswitcher@romainvigier.fr")])
    return Self.otherSwitchers.filter(programs.contains)
      + (info?.first?["state"]?.double == 1 ? ["Night Theme Switcher"] : [])
  }

  private var desktop: DesktopFacts { DesktopFacts(in: bus.managerEnvironment ?? environment) }
}

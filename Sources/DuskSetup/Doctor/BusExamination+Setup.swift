import DBus
import DuskApps
import DuskBus
import Linux

// What the doctor can tell of the adapters, desktop sync and the hooks' last runs.
extension BusExamination {
  private static let otherSwitchers = ["darkman", "yin_yang", "yin-yang", "koi"]

  func examineAdapters(_ places: SessionFolders) {
    guard let setup = Files.text(AdapterSetup(environment: places.ofServices).path) else { return }
    let adapters = Adapters(beside: Process.executable)
    for (toolkit, name) in Adapters.toolkits {
      let variables = adapters.variables(for: toolkit)
      let unset = variables.filter { !$0.isSet(in: environment) }
      if variables.isEmpty {
        findings.note(
          "The adapter for \(name) is not installed", remedy: "'make' says what it needs")
      } else if unset.isEmpty {
        findings.fine("\(name) apps load duskd's adapter")
      } else if !unset.allSatisfy({ setup.contains(text: $0.name + "=") }) {
        findings.note(
          "The adapter for \(name) is newer than your set-up",
          remedy: "duskctl enable, and log in again")
      } else if let line = unset.lazy.compactMap({
        ProfileLine(replacing: $0.name, in: environment.folders)
      }).first {
        findings.fault("For \(name) apps, \(line.cause)", remedy: line.remedy.capitalizingFirst)
      } else {
        let replaced = unset.first { environment[$0.name] != nil }
        findings.fault(
          "\(name) apps that are started from here do not load duskd's adapter"
            + (replaced.map { ", since something sets \($0.name) without it" } ?? ""),
          remedy: bus.isSessionStartedBySystemd
            || LoginSetup(environment: places.ofServices).loadsAdapters
            ? "Log in again. If that does not help, put this before the command that starts your "
              + "desktop: eval \"$(duskctl env)\""
            : "duskctl enable, and log in again"
        )
      }
    }
  }

  func examineLogin(_ places: SessionFolders) {
    guard environment.hasDesktop, Files.exists(places.ofDaemon.folders.enabledMarker),
      !bus.isSessionStartedBySystemd, !LoginSetup(environment: places.ofServices).startsDaemon
    else { return }
    findings.note("Nothing of duskd's starts it as you log in here", remedy: "duskctl enable")
  }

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

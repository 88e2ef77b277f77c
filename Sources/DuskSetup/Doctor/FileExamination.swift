import DuskApps
import DuskBus
import DuskCore
import DuskFiles
import Linux

/// What the doctor can tell from files and variables.
struct FileExamination {
  let findings: Findings
  let environment: Environment
  private var folders: Folders { environment.folders }

  func examineVariables(of manager: Environment?) {
    let places =
      [("this shell", environment)] + (manager.map { [("the user manager", $0)] } ?? [])
    var isClear = true
    for (place, environment) in places {
      for name in [
        "GTK_THEME", "ADW_DEBUG_COLOR_SCHEME", "ADW_DISABLE_PORTAL", "QT_QPA_PLATFORMTHEME",
      ] {
        guard let value = environment[name] else { continue }
        let isQt = name.hasPrefix("QT")
        // The adapter works under any platform theme.
        let hasAdapter = environment["QT_QPA_GENERIC_PLUGINS"]?.contains(text: "duskd") == true
        guard !isQt || !hasAdapter && !["xdgdesktopportal", "gnome", "kde"].contains(value) else {
          continue
        }
        isClear = false
        findings.fault(
          "\(name)=\(value.quoted) in \(place) keeps \(isQt ? "Qt" : "GTK") apps from following the portal",
          remedy: (isQt
            ? "Run duskctl enable" : "Unset it in your profile or ~/.config/environment.d")
            + ", and log in again")
      }
    }
    if isClear { findings.fine("No variable pins a toolkit") }
  }

  func examineConfiguration(inDaemons folder: String?, isDaemonRunning: Bool) {
    if let folder, folder != folders.config {
      let isIgnored = Files.exists(folders.config + "/duskd")
      (isIgnored ? findings.fault : findings.note)(
        "The daemon reads \(folder)/duskd, but this shell's XDG_CONFIG_HOME is \(folders.config)",
        "Keep duskd.conf and hooks there, or set that variable in ~/.config/environment.d too")
    }
    let report = ConfigurationReport(folders)
    let remedy = "Edit the file, then run: duskctl check"
    for error in report.errors { findings.fault(error, remedy: remedy) }
    for warning in report.warnings { findings.note(warning, remedy: remedy) }
    guard report.errors.isEmpty else { return examineHooks(Configuration()) }
    findings.fine(
      report.path.map { "\($0) is valid" } ?? "There is no configuration; the defaults apply")

    let configuration = report.configuration
    examineLooks(configuration.looks)
    do {
      _ = try configuration.schedule(in: environment)
    } catch {
      if !configuration.usesGeoClue { findings.fault("\(error)", remedy: remedy) }
    }
    for link in configuration.links {
      if link.isBlocked {
        findings.fault("\(link.path) is a real file, so it is no link", remedy: "Move it away")
      }
      if isDaemonRunning, !Files.exists(link.path) {
        findings.fault(
          "The link \(link.path) has not been made", remedy: "Choose a path where you can write")
      }
      for target in [link.light, link.dark] where Files.kind(of: target) == nil {
        findings.fault(
          "The link \(link.name) would point at \(target), which is missing",
          remedy: "Put the file there, or correct the path")
      }
    }
    examineHooks(configuration)
  }

  private func examineLooks(_ looks: ConfiguredLooks) {
    do {
      for (fault, remedy) in try DesktopJobs.checkLooks.run(looks, in: environment).sorted(by: <) {
        findings.fault(fault, remedy: remedy)
      }
    } catch {
      findings.fault(
        "The desktop can be neither read nor switched: \(error)", remedy: "Install duskd again")
    }
  }

  private func examineHooks(_ configuration: Configuration) {
    let files = HookFiles(folders, configuration)
    let hooks = ([nil] + files.apps).flatMap { app in
      Scheme.allCases.flatMap { files.hooks(for: app, $0) }
    }
    var seen: Set<String> = []
    let faults = hooks.filter { seen.insert($0.path).inserted }.compactMap(\.fault)
    for (cause, remedy) in faults { findings.fault("The hook " + cause, remedy: remedy) }
    if faults.isEmpty, !seen.isEmpty {
      findings.fine("Hooks that can start: \(seen.count)")
    }
    let installed = InstalledApps(folders)
    for app in files.apps + configuration.links.compactMap(\.app)
    where !installed.contains(app) {
      guard let match = installed.nearestID(to: "\(app)") else { continue }
      findings.note(
        "Hooks or a link follow \(app), which no desktop entry is named",
        remedy: "Perhaps use \(match)")
    }
  }
}

import DuskCore
import DuskFiles
import Posix

/// What the doctor can tell from files and variables.
struct FileExamination {
  private let findings: Findings
  private let folders = Folders.current

  init(_ findings: Findings) { self.findings = findings }

  func examineVariables(of manager: Environment?) {
    let places =
      [("this shell", Environment.current)] + (manager.map { [("the user manager", $0)] } ?? [])
    var isClear = true
    for (place, environment) in places {
      for name in [
        "GTK_THEME", "ADW_DEBUG_COLOR_SCHEME", "ADW_DISABLE_PORTAL", "QT_QPA_PLATFORMTHEME",
      ] {
        guard let value = environment[name] else { continue }
        let isQt = name.hasPrefix("QT")
        guard !isQt || !["xdgdesktopportal", "gnome", "kde"].contains(value) else { continue }
        isClear = false
        findings.fault(
          "\(name)=\(value.quoted) in \(place) keeps \(isQt ? "Qt" : "GTK") apps from following the portal",
          remedy: (isQt ? "Set it to xdgdesktopportal" : "Unset it")
            + " in your profile or ~/.config/environment.d, and log in again")
      }
    }
    if isClear { findings.fine("No variable pins a toolkit") }
  }

  func examineConfiguration() {
    let report = ConfigurationReport(folders)
    let remedy = "Edit the file, then run: duskctl check"
    for error in report.errors { findings.fault(error, remedy: remedy) }
    for warning in report.warnings { findings.note(warning, remedy: remedy) }
    guard report.errors.isEmpty else { return examineHooks(Configuration()) }
    findings.fine(
      report.path.map { "\($0) is valid" } ?? "There is no configuration; the defaults apply")

    let configuration = report.configuration
    do {
      _ = try configuration.schedule(located: nil, environment: .current)
    } catch {
      if !configuration.usesGeoClue { findings.fault("\(error)", remedy: remedy) }
    }
    for link in configuration.links {
      if link.isBlocked {
        findings.fault("\(link.path) is a real file, so it is no link", remedy: "Move it away")
      }
      for target in [link.light, link.dark] where Files.kind(of: target) == nil {
        findings.fault(
          "The link \(link.name) would point at \(target), which is missing", remedy: remedy)
      }
    }
    examineHooks(configuration)
  }

  private func examineHooks(_ configuration: Configuration) {
    let files = HookFiles(folders, configuration)
    let hooks = ([nil] + files.apps).flatMap { app in
      Scheme.allCases.flatMap { files.hooks(for: app, $0) }
    }
    let paths = Set(hooks.map(\.path)).sorted()
    let broken = paths.filter { !Files.isExecutable($0) }
    for path in broken {
      findings.fault("The hook \(path) is not executable", remedy: "chmod +x it, or remove it")
    }
    if broken.isEmpty, !paths.isEmpty {
      findings.fine("Hooks: \(paths.count); any failures are in: journalctl --user -u duskd")
    }
  }

  func examineWrappers() {
    let wrappers = Wrappers(folders)
    for wrapped in wrappers.all {
      guard let reason = wrappers.staleness(of: wrapped) else {
        findings.fine("\(wrapped.app) is wrapped")
        continue
      }
      findings.fault(
        "The wrapped entry of \(wrapped.app) is stale: \(reason)",
        remedy: "duskctl wrap \(wrapped.app), or duskctl unwrap \(wrapped.app)")
    }
  }

  func examine(_ app: AppID, state: State?) {
    if let state {
      findings.fine("\(app) should be \(state.scheme.rawValue) (source: \(state.source.rawValue))")
    }
    let entries = DesktopEntries(in: folders.allData)
    if entries.paths[app.description] == nil {
      let match = entries.nearestID(to: app.description)
      findings.note(
        "No desktop entry has the id \(app)",
        remedy: match.map { "Use \($0)" } ?? "Start it with: duskctl run --app \(app) -- COMMAND")
    } else if !Wrappers(folders).isWrapped(app) {
      findings.note(
        "\(app) is not wrapped, so it obeys its own override only if it asks duskd",
        remedy: "duskctl wrap \(app), then restart the app")
    }
  }
}

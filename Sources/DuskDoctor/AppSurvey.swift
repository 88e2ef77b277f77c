import DBus
import DuskApps
import DuskBus
import DuskCore
import DuskSetup
import Glibc
import Posix
import Text
import XDG

/// Which apps are running, and whether a change will show in them.
package struct AppSurvey {
  private let bus: Connection
  private let environment: Environment

  package init(on bus: Connection, environment: Environment) {
    self.bus = bus
    self.environment = environment
  }

  /// Those that the daemon sees, and those of `wanted` that run without a bus, as xterm does.
  /// Nil if the daemon does not say.
  package func running(including wanted: Set<AppID>) -> [RunningApp]? {
    bus.runningApps.map { $0 + findAmongProcesses(wanted.subtracting($0.map(\.id))) }
  }

  private func findAmongProcesses(_ wanted: Set<AppID>) -> [RunningApp] {
    var apps: [RunningApp] = []
    var missing = wanted
    guard !missing.isEmpty else { return apps }
    var catalog = AppCatalog(environment)
    catalog.refresh()
    for pid in ProcessFiles.ownProcesses where pid != getpid() {
      let clues = ProcessClues(of: pid, handle: nil)
      guard let found = Identification(of: clues, among: catalog.entries),
        missing.remove(found.app) != nil
      else { continue }
      var app = RunningApp(id: found.app, reach: found.clue == .run ? .live : .unreachable)
      app.process = UInt32(pid)
      app.clue = found.clue.rawValue
      apps.append(app)
    }
    return apps
  }

  /// False if it is certain that no app hears duskd through the portal.
  package var isPortalReached: Bool { bus.daemonStatus?.reachesApps(in: environment) != false }

  /// One line on why the change that was just made may not show. Nil if it will.
  package func caveat(on app: AppID?) -> String? {
    guard let app else { return caveatOnSession }
    let isWrapped = Wrappers(Folders(environment)).isWrapped(app)
    let installed = InstalledApps(Folders(environment))
    let isPortalReached = isPortalReached
    // Without a front, the daemon has seen nothing that we cannot.
    let candidates = isPortalReached ? running(including: [app]) : findAmongProcesses([app])
    let running = candidates?.first { $0.id == app }
    if running == nil, !installed.contains(app) {
      return "stored, but no app with the id '\(app)' is installed or running"
        + suggestion(installed.nearestID(to: app.description))
    }
    guard isPortalReached || isWrapped || running?.reach == .live else {
      return "stored, but unless the app asks duskd itself, it shows only after: duskctl enable"
    }
    guard isPortalReached else { return nil }
    return running.flatMap { $0.reach.caveat }.map {
      "stored, but \(app) \($0.cause); \($0.remedy)"
    }
  }

  private var caveatOnSession: String? {
    guard isPortalReached || bus.isBackendInUse == true || bus.daemonStatus?.sync == .on else {
      return "this reaches only apps that ask duskd themselves, until you run: duskctl enable"
    }
    let lacksAdapters =
      environment.hasDesktop && Files.exists(AdapterSetup(Folders(environment)).path)
      && !Adapters(beside: Process.executable).variables.allSatisfy { $0.isSet(in: environment) }
    return lacksAdapters
      ? "Qt and GTK 3 apps follow only after a new login; see 'duskctl doctor'" : nil
  }
}

extension Reach {
  var caveat: (cause: String, remedy: String)? {
    switch self {
    case .live, .stopped:
      nil
    case .unknown:
      ("was running before duskd stood in front of the portal", "if it does not change, restart it")
    case .restart:
      (
        "was started without its toolkit's adapter",
        "restart it, after one new login since 'duskctl enable'"
      )
    case .unreachable:
      (
        "cannot be reached: it has not asked for the scheme",
        "set it to follow the system, or give it a hook (man duskd.conf)"
      )
    }
  }
}

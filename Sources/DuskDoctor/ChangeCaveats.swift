import DBus
import DuskApps
import DuskBus
import DuskCore
import DuskLaunch
import DuskSetup
import Posix
import Text
import XDG

/// Why a change that has been stored may not show.
package struct ChangeCaveats {
  private let bus: Connection
  private let environment: Environment

  package init(on bus: Connection, environment: Environment) {
    self.bus = bus
    self.environment = environment
  }

  /// Under whichever of its ids.
  func running(_ app: AppID) -> RunningApp? {
    let main = bus.aliases.main(of: app)
    return bus.runningApps(including: [main])?.first { $0.id == main }
  }

  func isInstalled(_ app: AppID, among installed: InstalledApps) -> Bool {
    installed.contains(app) || bus.aliases.ids(of: app).contains(where: installed.contains)
  }

  /// False if it is certain that no app hears duskd through the portal.
  var isPortalReached: Bool { bus.daemonStatus?.reachesApps != false }

  /// One line on why the change that was just made may not show. Nil if it will.
  package func caveat(on app: AppID?) -> String? {
    guard let app else { return caveatOnSession }
    let isWrapped = Wrappers(Folders(environment)).isWrapped(app)
    let installed = InstalledApps(Folders(environment))
    let isPortalReached = isPortalReached
    let running = running(app)
    if running == nil, !isInstalled(app, among: installed) {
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

  /// What could not be done to the desktop, once the daemon has tried.
  package var desktopFailure: String? {
    do {
      let status = DaemonStatus(reply: try bus.ask(.awaitDesktop, timeout: .seconds(5)))
      return status.flatMap { $0.syncFailure.isEmpty ? nil : "on the desktop, " + $0.syncFailure }
    } catch {
      return error.name == .noReply
        ? "the desktop has not changed yet; see 'duskctl doctor'" : nil
    }
  }

  private var caveatOnSession: String? {
    guard isPortalReached || bus.isBackendInUse == true || bus.daemonStatus?.sync == .on else {
      return "this reaches only apps that ask duskd themselves, until you run: duskctl enable"
    }
    let lacksAdapters =
      environment.hasDesktop
      && !Adapters(beside: Process.executable).variables.allSatisfy { $0.isSet(in: environment) }
      && Files.exists(AdapterSetup(Folders(SessionFolders(environment, bus: bus).ofServices)).path)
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

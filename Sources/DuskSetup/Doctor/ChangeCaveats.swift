import DBus
import DuskApps
import DuskBus
import DuskCore
import DuskFiles
import Linux

/// Why a change that has been stored may not show.
package final class ChangeCaveats {
  package static var beforeEnable: String {
    translated("this reaches only apps that ask duskd themselves, until you run: duskctl enable")
  }

  private let bus: Connection
  private let environment: Environment
  private lazy var status = bus.daemonStatus

  package init(on bus: Connection, environment: Environment) {
    self.bus = bus
    self.environment = environment
  }

  func isInstalled(_ app: AppID, among installed: InstalledApps) -> Bool {
    installed.contains(app) || bus.aliases.ids(of: app).contains(where: installed.contains)
  }

  /// False if it is certain that no app hears duskd through the portal.
  var isPortalReached: Bool { status?.reachesApps != false }

  /// One line on why the change that was just made may not show, and where inverting the app would
  /// help, the advice alone. Nil if it will show. `command` is the one that made it, without the app.
  package func caveat(on app: AppID?, after command: String) -> (
    text: String, adviceBesideInversion: String?
  )? {
    guard let app else { return caveatOnSession.map { ($0, nil) } }
    let found = bus.description(of: app)
    if let text = doubt(about: app, found, after: command, undoing: "set follow") {
      return (text, nil)
    }
    let canInvert =
      found?.reach != .live && found?.reach != .inverted && status?.canInvert == true
    return caveat(on: app, found).map { ($0, canInvert ? found?.verdict.advice ?? $0 : nil) }
  }

  package func caveat(onInverting app: AppID, _ inversion: Inversion) -> String? {
    doubt(
      about: app, bus.description(of: app), after: "invert " + inversion.rawValue,
      undoing: "invert never")
  }

  /// Whether the id may be mistyped.
  private func doubt(about app: AppID, _ found: RunningApp?, after command: String, undoing: String)
    -> String?
  {
    let installed = InstalledApps(environment.folders)
    guard found?.reach ?? .stopped == .stopped, !isInstalled(app, among: installed) else {
      return nil
    }
    guard let nearest = installed.nearestID(to: app.description) else {
      return translated(
        "stored, but no app with the id '{app}' is installed or running", ["app": "\(app)"])
    }
    let commands = "duskctl \(undoing) --app \(app); duskctl \(command) --app \(nearest)"
    return translated(
      "stored, but no app with the id '{app}' is installed or running; did you mean '{nearest}'? Then run: {commands}",
      ["app": "\(app)", "nearest": "\(nearest)", "commands": commands])
  }

  private func caveat(on app: AppID, _ found: RunningApp?) -> String? {
    guard isPortalReached || found?.hearsOfScheme == true else {
      return translated(
        "stored, but unless the app asks duskd itself, it shows only after: duskctl enable")
    }
    guard let found, !found.verdict.advice.isEmpty else { return nil }
    if found.reach == .live { return "\(app): \(found.verdict.advice)" }
    let values = ["app": "\(app)", "advice": found.verdict.advice]
    return found.reach == .partial
      ? translated("stored, but {app} changes only in part. {advice}", values)
      : translated("stored, but {app} may not change. {advice}", values)
  }

  /// What could not be done to the desktop, once the daemon has tried.
  package var desktopFailure: String? {
    do {
      let status = DaemonStatus(reply: try bus.ask(.awaitDesktop, timeout: .seconds(5)))
      return status.flatMap {
        $0.syncFailure.isEmpty
          ? nil : translated("on the desktop, {failure}", ["failure": $0.syncFailure])
      }
    } catch {
      return error.name == .noReply
        ? translated("the desktop has not changed yet; see 'duskctl doctor'") : nil
    }
  }

  private var caveatOnSession: String? {
    guard isPortalReached || status?.sync == .on else {
      return Self.beforeEnable
    }
    let lacksAdapters =
      environment.hasDesktop
      && !Adapters(beside: Process.executable).variables.allSatisfy { $0.isSet(in: environment) }
      && Enablement(SessionFolders(environment, bus: bus).ofDaemon.folders) == .enabled
    return lacksAdapters
      ? translated("Qt and plain GTK apps follow only after a new login; see 'duskctl doctor'")
      : nil
  }
}

extension RunningApp {
  var hearsOfScheme: Bool { reach <= .live }
}

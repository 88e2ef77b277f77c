import DBus
import DuskApps
import DuskBus
import DuskCore
import DuskLaunch
import Glibc
import Posix
import XDG

/// Finds out what a `LaunchPlan` depends on, and gives this process its name or a relay. Nothing here may keep the command
/// from starting.
package struct Launcher {
  private let command: [String]
  private let environment: Environment

  /// `environment` has the real bus.
  package init(_ command: [String], environment: Environment) {
    let inner = ExecLine.withoutEnv(command)
    self.command = inner.isEmpty ? command : inner
    self.environment = environment
  }

  package func prepare(as givenApp: AppID?, forcesTheme: Bool) -> LaunchPlan {
    let app = givenApp ?? defaultApp
    var bus: Connection?
    var isAlreadyRunning = false
    let route: LaunchPlan.Route
    do {
      let connection = try Connection.sessionBus(in: environment, loop: EventLoop())
      bus = connection
      if sandboxedApp != nil || Confinement(of: getpid()) != .host {
        route = connection.daemonStatus?.reachesApps == true ? .front(as: sandboxedApp) : .sandbox
      } else {
        let isNamed = adopt(RunName(app, forcesTheme: forcesTheme), on: connection)
        // Through the front, a running copy obeys the override of its own id anyway.
        isAlreadyRunning =
          connection.isRunningUnwrapped(app, program: command[0], folders: Folders(environment))
          && (!isNamed || forcesTheme || app != defaultApp)
        route =
          isNamed
          ? .name
          : .relay(
            address: try RelayLaunch.start(
              app: app, rewritesTheme: forcesTheme, environment: environment))
      }
    } catch {
      route = .none(reason: "\(error)")
    }
    return LaunchPlan(
      app: app, route: route, forcesTheme: forcesTheme, isAlreadyRunning: isAlreadyRunning,
      environment: environment, state: { try? bus?.state(of: app, timeout: .seconds(1)) })
  }

  /// Returns whether the front will reach this process under that name, so that it needs no relay.
  private func adopt(_ name: RunName, on bus: Connection) -> Bool {
    let folders = Folders(environment)
    // Where duskd has never been in front of the portal, the launch need not wait for the daemon.
    guard FrontFiles(folders).isSetUp || CrashRecord(folders)?.hasUnfinishedStart == true,
      (try? name.adopt(folders)) != nil
    else { return false }
    let status = (try? bus.ask(.readRunNames, timeout: .seconds(1))).flatMap(DaemonStatus.init)
    if status?.reachesApps != true { RunName.drop() }
    return status?.reachesApps == true
  }

  private var defaultApp: AppID {
    sandboxedApp.map(AppID.init(approximating:))
      ?? Identification.id(launching: command[0], in: AppCatalog(environment))
  }

  private var sandboxedApp: String? {
    let path = environment.path(of: command[0]) ?? command[0]
    return SandboxedCommand.appID(of: command, path: path, target: Files.destination(of: path))
  }
}

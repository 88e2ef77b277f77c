import DBus
import DuskApps
import DuskBus
import DuskCore
import Glibc
import Posix
import XDG

/// Finds out what a `LaunchPlan` depends on, and starts the relay. Nothing here may keep the command
/// from starting.
package struct Launcher {
  private let command: [String]
  private let environment: Environment

  package init(_ command: [String], environment: Environment) {
    let inner = ExecLine.withoutEnv(command)
    self.command = inner.isEmpty ? command : inner
    self.environment = environment.withoutRelay
  }

  package func prepare(as givenApp: AppID?, forcesTheme: Bool) -> LaunchPlan {
    let app = givenApp ?? defaultApp
    var bus: Connection?
    var isAlreadyRunning = false
    let route: LaunchPlan.Route
    do {
      bus = try Connection.sessionBus(in: environment, loop: EventLoop())
      if sandboxedApp != nil || Confinement(of: getpid()) != .host {
        route = bus?.daemonStatus?.isFrontInUse == true ? .front(as: sandboxedApp) : .sandbox
      } else {
        isAlreadyRunning = bus?.isRunningUnwrapped(app, program: command[0]) == true
        route = .relay(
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

  private var defaultApp: AppID {
    let program = command[0].baseName
    let id = sandboxedApp ?? InstalledApps(Folders(environment)).id(launching: program)
    return AppID(approximating: id ?? program)
  }

  private var sandboxedApp: String? {
    let path = environment.path(of: command[0]) ?? command[0]
    return SandboxedCommand.appID(of: command, path: path, target: Files.destination(of: path))
  }
}

import DBus
import DuskApps
import DuskBus
import DuskCore
import Glibc
import Linux

/// What `run` does before it becomes its command. Nothing here may keep that from starting.
struct Launch {
  /// These hand a new launch to the running copy, without owning their id on the bus.
  private static let singleInstancePrograms = ["firefox", "chrom", "thunderbird"]

  private let command: [String]
  private let environment: Environment

  init(_ command: [String], environment: Environment) {
    let inner = ExecLine.withoutEnv(command)
    self.command = inner.isEmpty ? command : inner
    self.environment = environment
  }

  /// Gives this process its id. Returns why the app may not obey that id's override.
  func prepare(as givenApp: AppID?) -> String? {
    RunName.drop()
    let sandboxed = sandboxedApp
    let usualApp = sandboxed ?? Identification.id(launching: command[0], in: .init(environment))
    let app = givenApp ?? usualApp
    do {
      if sandboxed == nil { try RunName.adopt(app, environment.folders) }
      let bus = try Connection.sessionBus(in: environment, loop: EventLoop())
      let status = DaemonStatus(reply: try bus.ask(.status, timeout: .seconds(1)))
      guard status?.reachesApps == true else {
        return "\(app) obeys its override only after: duskctl enable"
      }
      guard app != usualApp else { return nil }
      guard sandboxed == nil else {
        return "a sandbox obeys the override of its own id, \(usualApp)"
      }
      guard isRunning(usualApp, otherThanAs: app, on: bus) else { return nil }
      return "\(usualApp) is already running, and may hand this launch to that copy, which does "
        + "not obey the override of \(app). Quit it first"
    } catch {
      return "\(app) may not obey its override: \(error)"
    }
  }

  private var sandboxedApp: AppID? {
    let path = environment.path(of: command[0]) ?? command[0]
    return SandboxedCommand.appID(of: command, path: path, target: Files.destination(of: path))
      .map(AppID.init(approximating:))
  }

  /// Only for an app that has a single instance, as far as that can be told.
  private func isRunning(_ app: AppID, otherThanAs name: AppID, on bus: Connection) -> Bool {
    let program = command[0].baseName
    let ownsItsID = bus.hasOwner(app.description, timeout: .milliseconds(200)) == true
    guard ownsItsID || Self.singleInstancePrograms.contains(where: program.hasPrefix) else {
      return false
    }
    let processes = ProcessFiles.ownProcesses.filter { $0 != getpid() }.map(ProcessFiles.init)
    let isRunning = ownsItsID || processes.contains { $0.executable?.baseName == program }
    return isRunning && !processes.contains { RunName.of($0, environment.folders) == name }
  }
}

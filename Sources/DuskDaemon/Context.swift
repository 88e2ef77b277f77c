import DBus
import DuskCore
import Linux

/// What any part of the daemon may need. It knows none of the parts that use it.
final class Context {
  let connection: Connection
  let loop: EventLoop
  let environment: Environment
  let folders: Folders
  /// For the daemon's own files, the hooks' and the links.
  let disk: Background
  let workers: DesktopWorkers
  let callers: Callers
  let apps: AppFinder
  let gate = StartupGate()
  /// Only `Daemon` changes it.
  var resolver = Resolver()

  init(on connection: Connection, environment: Environment) throws(SystemError) {
    self.connection = connection
    self.environment = environment
    loop = connection.loop
    folders = environment.folders
    disk = try Background(on: loop)
    workers = DesktopWorkers(environment: environment, loop: loop)
    callers = try Callers(on: connection)
    apps = try AppFinder(on: connection, environment: environment)
  }

  var layers: Layers { resolver.layers }
}

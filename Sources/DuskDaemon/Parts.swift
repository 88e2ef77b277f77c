import DBus
import DuskBus
import DuskCore
import DuskFiles
import Linux

/// Makes the daemon's parts, and gives each the others that it needs. Whatever passes through the
/// resolver is in `Daemon`.
final class Parts {
  /// `Daemon` changes it, and the parts read its layers.
  final class SharedResolver { var value = Resolver() }

  let resolver = SharedResolver()
  let gate = StartupGate()
  let store: OverrideStore
  let systemCache: CacheFile
  let scheduler: Scheduler
  let apps: AppFinder
  let look: LookWatcher
  let front: FrontService
  let service: AppearanceService
  let windows: WindowService
  let desktop: DesktopDriver
  let terminals: TerminalDriver
  let reactions: Reactions

  private let folders: Folders
  private let disk: Worker
  private let workers: DesktopWorkers
  private let callers: Callers
  private var inspection: InspectionService?

  init(on connection: Connection, environment: Environment) throws {
    let loop = connection.loop
    let layers = { [resolver] in resolver.value.layers }
    folders = Folders(environment)
    disk = try Worker()
    store = try OverrideStore(OverridesFile(folders), worker: disk, loop: loop)
    systemCache = try CacheFile(
      path: folders.cache + "/duskd/system-scheme", worker: disk, loop: loop)
    scheduler = Scheduler(
      on: connection, environment: environment,
      placeCache: try CacheFile(path: folders.placeCache, worker: disk, loop: loop))

    workers = DesktopWorkers(environment: environment, loop: loop)
    callers = try Callers(on: connection)
    apps = try AppFinder(on: connection, environment: environment)
    look = LookWatcher(on: connection, environment: environment, workers: workers)
    desktop = try DesktopDriver(
      on: connection, environment: environment, workers: workers, disk: disk)
    terminals = try TerminalDriver(environment: environment, workers: workers, loop: loop)
    reactions = try Reactions(
      folders: folders, worker: disk,
      runner: CommandRunner(connection: connection, environment: environment), loop: loop)

    front = try FrontService(
      on: connection, environment: environment, gate: gate, callers: callers, apps: apps,
      look: look, layers: layers)
    let judging = try Background(on: loop)
    let judge = AppJudge(
      on: connection, environment: environment, terminals: terminals, workers: workers,
      background: judging, layers: layers)
    let census = AppCensus(
      on: connection, home: folders.home, finder: apps, front: front, judge: judge,
      background: judging, layers: layers)
    service = AppearanceService(
      on: connection, gate: gate, callers: callers, apps: apps, census: census, store: store,
      layers: layers)
    windows = WindowService(
      on: connection, environment: environment, workers: workers, callers: callers, apps: apps,
      layers: layers)
    inspection = InspectionService(
      on: connection, callers: callers, apps: apps, census: census, front: front, desktop: desktop,
      layers: layers, status: { [unowned self] in status })
    connect()
  }

  /// Whether nobody waits for an answer or a save, and nothing is half done.
  var isIdle: Bool {
    callers.isIdle && store.isIdle && disk.isIdle && !desktop.isWorking && terminals.canStop
  }

  private func connect() {
    front.onSetEnabled = { [terminals, desktop] isEnabled, completion in
      terminals.reconsider()
      desktop.setEnabled(isEnabled)
      desktop.whenAtRest(completion)
    }
    desktop.onJobEnded = look.readAgain
    desktop.onLook = look.desktopShows
    look.onRead = { [unowned front] in front.lookChanged() }
    apps.paintedScheme = { [look] in look.looks.paintedScheme }
    reactions.onSessionHook = desktop.hookStarted
    reactions.onIdle = desktop.hooksAreIdle
  }

  private var status: DaemonStatus {
    var status = DaemonStatus()
    status.reachesApps = front.isInUse || !front.isPortalRunning && FrontFiles(folders).isSetUp
    status.configurationFolder = folders.config
    scheduler.describe(in: &status)
    status.sync = desktop.standing
    status.syncFailure = desktop.failures.joined(separator: "; ")
    status.workerFailure = workers.failures.values.min() ?? ""
    status.hookFailures = reactions.failures.map { "\($0) \($1)" }.sorted()
    return status
  }
}

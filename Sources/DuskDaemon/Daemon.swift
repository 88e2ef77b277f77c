import DBus
import DuskBus
import DuskConfig
import DuskCore
import DuskLaunch
import DuskStore
import Glibc
import Posix
import XDG

/// Wires the inputs to the resolver, and the resolver to the effects.
package final class Daemon {
  /// Calls are held for less than 500 ms in all, the bus's share included.
  private static let startupPatience = Duration.milliseconds(450)

  private let loop = EventLoop()
  private let environment: Environment
  private let folders: Folders
  private let connection: Connection
  private let gate = StartupGate()
  private let disk: Worker
  private let store: OverrideStore
  private let systemCache: CacheFile
  private let callers: Callers
  private let apps: AppFinder
  private let look: LookWatcher
  private let desktop: DesktopDriver
  private let terminals: TerminalDriver
  private let scheduler: Scheduler
  private let reactions: Reactions
  private var resolver = Resolver()
  private var configuration = Configuration()
  private var service: AppearanceService?
  private var front: FrontService?
  private var inspection: InspectionService?
  private var windows: WindowService?
  private var backend: SettingsBackend?
  private var systemWatcher: SystemWatcher?
  private var configurationWatcher: PathWatcher?
  private var signals: EventLoop.Watch?
  private var startupDeadline: EventLoop.Timer?
  private var hasStarted = false
  private var hasReadPortal = false
  private var awaitsAliases = false
  private var exitStatus: Int32?

  package init() throws {
    // Behind a relay, we would take our own answers for the portal's.
    environment = .leavingRun()
    folders = Folders(environment)
    connection = try Connection.sessionBus(in: environment, loop: loop)
    disk = try Worker()
    store = try OverrideStore(OverridesFile(folders), worker: disk, loop: loop)
    systemCache = try CacheFile(
      path: folders.cache + "/duskd/system-scheme", worker: disk, loop: loop)
    callers = try Callers(on: connection)
    apps = try AppFinder(on: connection, environment: environment)
    look = try LookWatcher(on: connection, environment: environment)
    desktop = try DesktopDriver(on: connection, environment: environment, worker: disk)
    terminals = try TerminalDriver(environment: environment, loop: loop)
    scheduler = Scheduler(
      on: connection, environment: environment,
      placeCache: try CacheFile(path: folders.placeCache, worker: disk, loop: loop))
    reactions = try Reactions(
      folders: folders, worker: disk,
      runner: CommandRunner(connection: connection, environment: environment),
      loop: loop)
    signals = try loop.handleSignals([SIGTERM, SIGINT, SIGHUP]) { [unowned self] signal in
      if signal != SIGHUP { stop(0) } else if hasStarted { loadConfiguration() }
    }
  }

  /// Serves until told to stop, and returns the exit status.
  package func run() throws -> Int32 {
    try exportServices()
    connectParts()
    connection.onClose = { [unowned self] in
      if connection.uniqueName == nil { fail("the session bus refused the connection") }
      stop(0)
    }
    connection.own(Endpoint.appearance.name) { [unowned self] result in
      switch result {
      case .success(true):
        start()
      case .success(false):
        fail(
          "\(Endpoint.appearance.name) is already taken, so duskd is already running. "
            + "Stop it first: systemctl --user stop duskd")
      case .failure(let error):
        fail("cannot own \(Endpoint.appearance.name): \(error)")
      }
    }
    loop.run { exitStatus != nil }
    // Whoever is waiting for a save still gets the answer.
    loop.run(atMost: .seconds(3)) {
      callers.isIdle && store.isIdle && disk.isIdle && !desktop.isWorking && terminals.canStop
        && !connection.hasUnsentMessages
    }
    return exitStatus ?? 0
  }

  private func exportServices() throws {
    let layers = { [unowned self] in resolver.layers }
    let front = try FrontService(
      on: connection, environment: environment, gate: gate, callers: callers, apps: apps,
      look: look,
      layers: layers)
    self.front = front
    let judging = try Worker()
    let census = try AppCensus(
      on: connection, home: folders.home, finder: apps, front: front,
      judge: try AppJudge(
        on: connection, environment: environment, terminals: terminals, worker: judging,
        layers: layers),
      worker: judging, layers: layers)
    service = AppearanceService(
      on: connection, gate: gate, callers: callers, apps: apps, census: census, store: store,
      layers: layers)
    windows = try WindowService(
      on: connection, environment: environment, callers: callers, apps: apps, layers: layers)
    inspection = InspectionService(
      on: connection, callers: callers, apps: apps, census: census, front: front, desktop: desktop,
      layers: layers
    ) { [unowned self] in
      var status = DaemonStatus()
      status.reachesApps = front.isInUse || !front.isPortalRunning && FrontFiles(folders).isSetUp
      status.configurationFolder = folders.config
      scheduler.describe(in: &status)
      status.sync = desktop.standing
      status.syncFailure = desktop.failures.joined(separator: "; ")
      status.hookFailures = reactions.failures.map { "\($0) \($1)" }.sorted()
      return status
    }
  }

  private func connectParts() {
    front?.onSetEnabled = { [unowned self] isEnabled, completion in
      terminals.reconsider()
      desktop.setEnabled(isEnabled)
      desktop.whenAtRest(completion)
    }
    desktop.onSystem = { [unowned self] in systemChanged(to: $0, flippedTo: $1) }
    desktop.onJobEnded = { [look] in look.readAgain() }
    desktop.onLook = { [look] in look.desktopShows($0) }
    look.onRead = { [unowned self] in front?.lookChanged() }
    apps.paintedScheme = { [look] in look.looks.paintedScheme }
    apps.onAliases = { [unowned self] in handle([.aliases($0)]) }
    reactions.onSessionHook = { [unowned self] in desktop.hookStarted(for: $0) }
    reactions.onIdle = { [unowned self] in desktop.hooksAreIdle() }
    store.onEdit = { [unowned self] edit in
      // The session's override may bring a time of its own.
      if case .session = edit {
        handle([.edit(edit)] + scheduleEvents())
      } else {
        handle([.edit(edit)])
      }
    }
    scheduler.onChange = { [unowned self] in handle(scheduleEvents()) }
  }

  /// Files are read only now that the name is ours: until then they may be another instance's.
  private func start() {
    hasStarted = true
    startupDeadline = loop.after(Self.startupPatience) { [unowned self] in settle() }
    let cached = systemCache.text.flatMap(SystemScheme.init(rawValue:)) ?? .noPreference
    handle([.loaded(store.load()), .system(cached)])
    desktop.start(system: cached)
    do {
      configurationWatcher = try PathWatcher(folders.configurationFiles, on: loop) {
        [unowned self] in loadConfiguration()
      }
    } catch {
      Log.warning("\(error); send SIGHUP to reload the configuration")
    }
    loadConfiguration()
    // An override may be stored under an alias, and only the entries say whose that is.
    if !resolver.layers.overrides.apps.isEmpty {
      awaitsAliases = true
      apps.checkEntries { [unowned self] in
        awaitsAliases = false
        if hasReadPortal { settle() }
      }
    }
    startBackend()
  }

  /// Flatpak grants access by connection, so the backend has one of its own.
  private func startBackend() {
    let second: Connection
    do { second = try Connection.sessionBus(in: environment, loop: loop) } catch {
      return fail("\(error)")
    }
    second.onClose = { [unowned self] in
      // If the whole bus has gone, this call fails and the stop is a clean one.
      connection.call(.bus, "GetId") { [self] reply in
        if case .success = reply { fail("the bus has closed the portal backend's connection") }
      }
    }
    let backends = DesktopBackends(on: second, environment: environment)
    let backend = SettingsBackend(on: second, gate: gate, desktop: backends) { [unowned self] in
      resolver.layers.state(of: nil)
    }
    self.backend = backend
    // The portal may answer our first read by asking us, so the name has to come first.
    second.own(Endpoint.ownBackend.name) { [unowned self] result in
      if result == .success(false) { Log.warning("\(Endpoint.ownBackend.name) is already taken") }
      guard let front else { return }
      systemWatcher = SystemWatcher(
        on: connection, environment: environment, backend: backend, desktop: backends, front: front,
        onSignal: { [unowned self] in
          look.portalSignalled($0, $1)
          desktop.portalSignalled()
        }, onReading: { [unowned self] in learn($0) })
    }
  }

  private func learn(_ reading: PortalReading) {
    look.portalWasRead(reading)
    desktop.portalWasRead(reading)
    // The front does not wait for the desktop's own settings to be read, but our answers do.
    if !gate.isOpen {
      desktop.whenAtRest { [unowned self] in
        hasReadPortal = true
        if !awaitsAliases { settle() }
      }
    }
    front?.portalWasRead(reading)
  }

  private func systemChanged(to system: SystemScheme, flippedTo scheme: Scheme?) {
    let override = scheme.map { resolver.layers.override(afterFlipTo: $0, at: WallClock.now) }
    handle([.system(system)] + (override.map { [.edit(store.impose($0))] } ?? []))
    systemCache.store(system.rawValue)
  }

  private func settle() {
    guard !gate.isOpen else { return }
    startupDeadline = nil
    handle([.settled])
    gate.open()
  }

  private func loadConfiguration() {
    let report = ConfigurationReport(folders)
    report.warnings.forEach(Log.warning)
    report.errors.forEach(Log.error)
    if report.errors.isEmpty {
      configuration = report.configuration
    } else {
      Log.error("keeping the settings in force until the configuration is mended")
      // Turning sync off counts even when another line is wrong.
      if report.configuration.syncsDesktop == false { configuration.syncsDesktop = false }
    }
    scheduler.configure(configuration)
    look.configure(configuration)
    handle([.fallback(configuration.noPreference)] + scheduleEvents())
    desktop.configure(configuration)
    if gate.isOpen { react() }
  }

  private func scheduleEvents() -> [Resolver.Event] {
    let layers = resolver.layers
    let (automatic, endsHold) = scheduler.evaluate(
      store.wanted.session, fallback: layers.system.scheme ?? layers.fallback)
    return [.schedule(automatic.scheduled), .battery(automatic.isOnBattery)]
      + (endsHold ? [.edit(store.impose(.init(.follow)))] : [])
  }

  private func handle(_ events: [Resolver.Event]) {
    let announcements = resolver.handle(events)
    for announcement in announcements {
      front?.announce(announcement)
      service?.announce(announcement)
      backend?.announce(announcement)
      windows?.announce(announcement)
    }
    // Before the hooks, which may change the desktop's setting that this has to read.
    if resolver.isSettled { desktop.sessionChanged(to: resolver.layers.state(of: nil)) }
    if !announcements.isEmpty { react() }
  }

  private func react() {
    terminals.update(resolver.layers, configuration.terminals)
    reactions.update(resolver.layers, configuration)
  }

  private func fail(_ message: String) {
    if exitStatus == nil { Log.error(message) }
    stop(1)
  }

  private func stop(_ status: Int32) { exitStatus = exitStatus ?? status }
}

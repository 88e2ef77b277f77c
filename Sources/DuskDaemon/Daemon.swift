import DBus
import DuskBus
import DuskCore
import DuskFiles
import Glibc
import Posix

/// Wires the inputs to the resolver, and the resolver to the effects.
package final class Daemon {
  /// Calls are held for less than 500 ms in all, the bus's share included.
  private static let startupPatience = Duration.milliseconds(450)

  private let loop = EventLoop()
  private let environment: Environment
  private let connection: Connection
  private let gate = StartupGate()
  private let store: OverrideStore
  private let systemCache: CacheFile
  private var resolver = Resolver()
  private var effects: [(Resolver.Announcement) -> Void] = []
  private var exitStatus: Int32?

  package init(environment: Environment) throws {
    self.environment = environment
    let folders = Folders(environment)
    let disk = try Worker()
    store = try OverrideStore(path: folders.overridesFile, worker: disk, loop: loop)
    systemCache = try CacheFile(path: folders.systemSchemeCache, worker: disk, loop: loop)
    connection = try Connection.session(in: environment, loop: loop)
    try loop.handleSignals([SIGTERM, SIGINT]) { [unowned self] _ in stop(0) }
  }

  /// Serves until told to stop, and returns the exit status.
  package func run() -> Int32 {
    let service = AppearanceService(on: connection, gate: gate, store: store) { [unowned self] in
      resolver.layers
    }
    effects = [service.announce]
    store.onEdit = { [unowned self] in handle([.edit($0)]) }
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
      store.isIdle && !systemCache.isWriting && !connection.hasUnsentMessages
    }
    return exitStatus ?? 0
  }

  /// Files are read only now that the name is ours: until then they may be another instance's.
  private func start() {
    let cached = systemCache.text.flatMap(SystemScheme.init(rawValue:)) ?? .noPreference
    handle([.loaded(store.load()), .system(cached)])
    let deadline = loop.after(Self.startupPatience) { [unowned self] in settle() }
    SettingsSource.portal(on: connection, environment: environment) { [unowned self] scheme in
      if let scheme {
        handle([.system(scheme)])
        systemCache.store(scheme.rawValue)
      }
      deadline.cancel()
      settle()
    }
  }

  private func settle() {
    guard !gate.isOpen else { return }
    handle([.settled])
    gate.open()
  }

  private func handle(_ events: [Resolver.Event]) {
    for announcement in resolver.handle(events) {
      for effect in effects { effect(announcement) }
    }
  }

  private func fail(_ message: String) {
    if exitStatus == nil { Log.error(message) }
    stop(1)
  }

  private func stop(_ status: Int32) { exitStatus = exitStatus ?? status }
}

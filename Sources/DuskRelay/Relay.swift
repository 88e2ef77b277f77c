import BusProxy
import DBus
import DuskBus
import DuskCore
import DuskLaunch
import Glibc
import Posix
import Text
import XDG

/// The process between one app and the bus. If it dies, so does the app.
package final class Relay {
  /// How long the app's first connection may wait for the daemon's first answer.
  private static let startupPatience = Duration.seconds(1)
  private static let connectionLimit = 1024

  private let loop = EventLoop()
  private let launch: RelayLaunch
  private let environment: Environment
  private let appHandle = Descriptor(owning: RelayLaunch.appHandleDescriptor)
  private let buffer = ReadBuffer()
  private var listener: Socket? = Socket(Descriptor(owning: RelayLaunch.listenerDescriptor))
  private var listenerWatch: EventLoop.Watch?
  private var connections: [ObjectIdentifier: ProxiedConnection<Rewriter>] = [:]
  private var cgroup: CgroupFollower
  private var lastState: State?
  private var signals: EventLoop.Watch?
  private var appWatch: EventLoop.Watch?
  /// A process that the app has left behind with our address, and may yet connect.
  private var heirWatch: EventLoop.Watch?
  private var startupDeadline: EventLoop.Timer?
  private var portalOwner: NameOwner?
  private var client: AppearanceClient?
  private var view = PortalView() {
    didSet { for connection in connections.values { connection.updateFilter { $0.view = view } } }
  }

  package init(_ launch: RelayLaunch, environment: Environment) {
    self.launch = launch
    self.environment = environment
    cgroup = CgroupFollower(app: launch.appProcess)
  }

  /// Returns once the app and what it started have exited, and no connection remains.
  package func run() {
    Process.prepareForLongLife()
    Process.raiseDescriptorLimit()
    // Do not keep the app's working folder from being unmounted.
    _ = chdir("/")
    // A stop of the app's unit signals us too, and the app needs its bus to shut down well.
    signals = try? loop.handleSignals([SIGTERM, SIGINT, SIGHUP]) { [unowned self] _ in
      stopListening()
    }
    listenerWatch = loop.watch(RelayLaunch.listenerDescriptor, for: []) { [unowned self] _ in
      acceptAll()
    }
    appWatch = loop.watch(appHandle.number) { [unowned self] _ in appWatch = nil }
    startupDeadline = loop.after(Self.startupPatience) { [unowned self] in
      listenerWatch?.events = .readable
    }
    let control = try? Connection.sessionBus(in: environment, loop: loop)
    if let control {
      portalOwner = NameOwner(of: Endpoint.portal.name, on: control) { [unowned self] in
        view.portal = $0
        view.standIn = control.uniqueName
      }
      client = AppearanceClient(on: control, app: launch.app) { [unowned self] state in
        adopt(state)
        startupDeadline = nil
        listenerWatch?.events = .readable
        followCgroup()
      }
    } else {
      // With the socket gone, the app meets the real bus's own error.
      stopListening()
    }
    loop.run {
      // A peer in the backlog is past falling back to the real bus, so it must be served.
      if !isAppRunning, heirWatch == nil, connections.isEmpty, listenerWatch?.events == .readable {
        watchAnHeir()
        acceptAll()
        if heirWatch == nil, connections.isEmpty { stopListening() }
      }
      return connections.isEmpty && listener == nil
    }
  }

  private var isAppRunning: Bool { appWatch != nil }

  private func watchAnHeir() {
    var seen: Set<Int32> = []
    // One may fork and exit while we look, so this goes on until no process is new.
    while case let fresh = ProcessFiles.ownProcesses.filter({ seen.insert($0).inserted }),
      !fresh.isEmpty
    {
      for pid in fresh {
        let address = ProcessFiles(pid).awaitEnvironment()["DBUS_SESSION_BUS_ADDRESS"]
        guard address?.contains(text: launch.socketPath.baseName) == true,
          let handle = try? Process.handle(for: pid)
        else { continue }
        heirWatch = loop.watch(handle.number) { [unowned self] _ in
          withExtendedLifetime(handle) { heirWatch = nil }
        }
        return
      }
    }
  }

  /// While the daemon is away, a scheme that it chose stands, and the system's passes through.
  private func adopt(_ current: State?) {
    lastState = current ?? lastState
    guard let state = lastState, current != nil || !state.isLeftToSystem
    else {
      view.settings = []
      return
    }
    let theme = Value.string(state.scheme.forcedTheme)
    view.settings =
      [(.colorScheme, .uint32(state.portalValue))]
      + (launch.rewritesTheme ? [(.gtkTheme, theme)] : [])
  }

  private func acceptAll() {
    while let listener {
      do {
        try admit(listener.accept())
      } catch {
        if error.wouldBlock { return }
        // Later connections go to the real bus, which beats spinning on a full descriptor table.
        Log.error("\(launch.app): \(error)")
        close()
      }
    }
  }

  private func admit(_ peer: Socket) {
    if let reason = reasonToRefuse(peer) {
      return Log.warning("\(launch.app): refused a connection: \(reason)")
    }
    followCgroup()
    let sockets = Address.sockets(in: Address.sessionBus(in: environment) ?? "")
    guard let bus = Socket(connectingToAny: sockets) else {
      return Log.warning("\(launch.app): cannot reach the session bus")
    }
    let connection = ProxiedConnection(
      client: peer, bus: bus, filter: Rewriter(), buffer: buffer, loop: loop)
    let id = ObjectIdentifier(connection)
    connections[id] = connection
    connection.onEnd = { [unowned self] in connections[id] = nil }
    connection.onClientActivity = { [unowned self] in
      if isAppRunning { cgroup.followOccasionally() }
    }
    connection.updateFilter { $0.view = view }
  }

  /// Behind us, a sandboxed app would look unconfined to the bus and the portal.
  private func reasonToRefuse(_ socket: Socket) -> String? {
    guard connections.count < Self.connectionLimit else {
      return "the limit is \(Self.connectionLimit) at a time"
    }
    guard let peer = try? socket.peer(), peer.isSameUser else { return "it is another user's" }
    switch Confinement(of: peer.pid, handle: peer.handle) {
    case .host: return nil
    case .flatpak(let name): return "process \(peer.pid) is the Flatpak \(name.quoted)"
    case .linyaps(let id): return "process \(peer.pid) is the linyaps app \(id.quoted)"
    case .snap(let name): return "process \(peer.pid) is the Snap \(name.quoted)"
    case .hidden where peer.pid == launch.appProcess && !Process.hasEnded(appHandle): return nil
    case .hidden: return "/proc hides process \(peer.pid), so it cannot be identified"
    case .unknown(let reason): return "it cannot be identified: \(reason)"
    }
  }

  private func followCgroup() {
    if isAppRunning { cgroup.follow() }
  }

  private func stopListening() {
    turnNewcomersAway()
    acceptAll()
    close()
  }

  private func turnNewcomersAway() {
    if let realBus = Address.sessionBus(in: environment).flatMap(RelayAddress.socketFile) {
      try? Files.replaceLink(RelayAddress.link(for: launch.socketPath), target: realBus)
    }
    try? Files.remove(launch.socketPath)
  }

  private func close() {
    turnNewcomersAway()
    listenerWatch = nil
    listener = nil
  }
}

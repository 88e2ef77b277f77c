import DBus
import DuskBus
import DuskCore
import Linux

/// The thread behind an `Appearance`, which keeps everything that could block off the host's.
final class BusThread {
  enum Command: Sendable {
    case set(Mode)
    case stop
  }

  enum Event: Sendable {
    case values(Scheme, Mode)
    /// Nothing is known yet, and the host should go on with its best guess.
    case noAnswer
    /// One for each `set`, in order.
    case stored(BusError?)
  }

  /// A restart of the daemon should not make a dark app flash light.
  private static let restartGrace = Duration.milliseconds(1500)
  private static let portalPatience = Duration.milliseconds(500)

  private let loop = EventLoop()
  private let environment: Environment
  private let report: (Event) -> Void
  private var connection: Connection?
  private var client: Result<AppearanceClient, BusError> = .failure(.noDaemon)
  private var modesToStore: [Mode] = []
  private var portal: PortalReader?
  private var portalScheme = Scheme.light
  private var followsPortal = false
  private var fallbackTimer: EventLoop.Timer?
  private var firstValueDeadlines: [EventLoop.Timer] = []
  private var hasReported = false

  init(_ environment: Environment, _ report: @escaping (Event) -> Void) {
    self.environment = environment
    self.report = report
  }

  /// On a thread of its own. Returns after a `stop`.
  func run(_ app: AppID, _ commands: Mailbox<Command>) {
    do {
      let connection = try Connection.sessionBus(in: environment, loop: loop)
      self.connection = connection
      client = .success(
        AppearanceClient(on: connection, app: app) { [weak self] in self?.changed($0) })
    } catch {
      client = .failure(error)
    }
    // Whatever the bus does, the host gets a first value.
    reportFirstValue(within: connection == nil ? .zero : .seconds(2))

    var isStopping = false
    let delivery = commands.deliver(on: loop) { [unowned self] command in
      switch command {
      case .stop: isStopping = true
      case .set(let mode):
        modesToStore.append(mode)
        if modesToStore.count == 1 { storeNext() }
      }
    }
    withExtendedLifetime(delivery) { loop.run { isStopping && modesToStore.isEmpty } }
  }

  private func storeNext() {
    guard let mode = modesToStore.first else { return }
    let finish = { [weak self] (error: BusError?) in
      guard let self else { return }
      report(.stored(error))
      modesToStore.removeFirst()
      storeNext()
    }
    switch client {
    case .success(let client): client.set(mode, completion: finish)
    case .failure(let error): finish(error)
    }
  }

  private func changed(_ state: State?) {
    fallbackTimer = nil
    followsPortal = false
    if let state { return publish(state.drawnScheme, state.mode) }
    fallbackTimer = loop.after(hasReported ? Self.restartGrace : .zero) { [unowned self] in
      followPortal()
    }
  }

  private func followPortal() {
    followsPortal = true
    guard portal == nil, let connection else { return publish(portalScheme, .follow) }
    reportFirstValue(within: Self.portalPatience)
    portal = PortalReader(on: connection, environment: environment) { [weak self] system in
      guard let self else { return }
      if let system { portalScheme = system.scheme ?? .light }
      if followsPortal { publish(portalScheme, .follow) }
    }
  }

  private func reportFirstValue(within limit: Duration) {
    let deadline = loop.after(limit) { [unowned self] in
      if !hasReported { report(.noAnswer) }
    }
    firstValueDeadlines.append(deadline)
  }

  private func publish(_ scheme: Scheme, _ mode: Mode) {
    hasReported = true
    report(.values(scheme, mode))
  }
}

import DBus

/// How the front stands with the daemon, and so whether it applies the daemon's table. It does no I/O.
struct DaemonAttachment {
  enum Event: Equatable {
    /// The portal has its name. A daemon that was asked sooner would start a second portal.
    case portalStarted
    case daemonChanged(to: BusName?)
    case tableCame
    case attachFailed(reason: String)
    /// The daemon does not take us for attached.
    case invited
    case daemonSpoke
    /// An app is waiting for something that only the daemon can do.
    case daemonNeeded
    case timePassed
  }

  enum Action: Equatable {
    /// Only the first request starts the daemon, so that a stop or a logout holds.
    case attach(startingDaemon: Bool)
    case ping
    case standDown(reason: String)
  }

  private enum Phase: Equatable {
    case portalStarting
    /// Reads of the scheme wait, so that no app starts in the wrong one.
    case awaitingFirstTable(until: Duration)
    case attached
    case awaitingPong(until: Duration)
    /// The old table holds meanwhile, so that a restart of the daemon shows nowhere.
    case awaitingNewTable(until: Duration)
    /// Apps get the portal's own values.
    case stoodDown(retryAt: Duration?, retriesLeft: Int)
    /// The same, with a request to attach on its way.
    case reattaching(retriesLeft: Int)
  }

  private static let patience = Duration.seconds(3)
  private static let retryDelay = Duration.seconds(1)
  /// After these, the next attempt waits until the daemon speaks, so that an idle front sleeps.
  private static let retries = 3

  /// The owner of the daemon's name.
  private(set) var daemon: BusName?
  private var phase = Phase.portalStarting

  /// Whether the present daemon gave the table, so that its updates and identities belong to it.
  var isAttached: Bool {
    switch phase {
    case .attached, .awaitingPong: true
    case .portalStarting, .awaitingFirstTable, .awaitingNewTable, .stoodDown, .reattaching: false
    }
  }

  var appliesTable: Bool {
    switch phase {
    case .attached, .awaitingPong, .awaitingNewTable: true
    case .portalStarting, .awaitingFirstTable, .stoodDown, .reattaching: false
    }
  }

  /// When `timePassed` is due.
  var deadline: Duration? {
    switch phase {
    case .awaitingFirstTable(let time), .awaitingPong(let time), .awaitingNewTable(let time): time
    case .stoodDown(let retryAt, _): retryAt
    case .portalStarting, .attached, .reattaching: nil
    }
  }

  mutating func handle(_ event: Event, at now: Duration) -> Action? {
    switch event {
    case .portalStarted:
      guard phase == .portalStarting else { return nil }
      phase = .awaitingFirstTable(until: now + Self.patience)
      return .attach(startingDaemon: true)
    case .daemonChanged(let owner):
      daemon = owner
      return askForTable(at: now)
    case .invited:
      // It may have been sent just before our own request came.
      if case .reattaching = phase { return nil }
      return askForTable(at: now)
    case .tableCame:
      phase = .attached
      return nil
    case .attachFailed(let reason):
      return attachFailed(reason, at: now)
    case .daemonSpoke:
      if case .awaitingPong = phase { phase = .attached }
      guard case .stoodDown = phase else { return nil }
      return askForTable(at: now)
    case .daemonNeeded:
      guard phase == .attached else { return nil }
      phase = .awaitingPong(until: now + Self.patience)
      return .ping
    case .timePassed:
      guard let deadline, deadline <= now else { return nil }
      return deadlinePassed(at: now)
    }
  }

  /// The table is out of date. With no daemon, this only begins the wait for the next.
  private mutating func askForTable(at now: Duration) -> Action? {
    switch phase {
    case .portalStarting, .awaitingFirstTable:
      // The first request goes to the daemon's name, whoever comes to own that.
      return nil
    case .attached:
      phase = .awaitingNewTable(until: now + Self.patience)
    case .awaitingPong(let deadline), .awaitingNewTable(let deadline):
      phase = .awaitingNewTable(until: deadline)
    case .stoodDown, .reattaching:
      phase =
        daemon == nil
        ? .stoodDown(retryAt: nil, retriesLeft: 0) : .reattaching(retriesLeft: Self.retries)
    }
    return daemon == nil ? nil : .attach(startingDaemon: false)
  }

  private mutating func attachFailed(_ reason: String, at now: Duration) -> Action? {
    switch phase {
    case .awaitingFirstTable:
      standDown(retriesLeft: Self.retries, at: now)
      return .standDown(reason: "the daemon cannot be reached: \(reason)")
    case .reattaching(let retriesLeft):
      standDown(retriesLeft: retriesLeft, at: now)
      return nil
    case .awaitingNewTable:
      // This may answer a request to the daemon before. If not, the deadline brings a retry.
      return nil
    case .portalStarting, .attached, .awaitingPong, .stoodDown:
      // It answers an earlier request.
      return nil
    }
  }

  private mutating func deadlinePassed(at now: Duration) -> Action? {
    let silence = "the daemon has not answered for \(Self.patience.components.seconds) s"
    switch phase {
    case .awaitingFirstTable:
      phase = .reattaching(retriesLeft: Self.retries)
      return .standDown(reason: silence)
    case .awaitingPong:
      // The pong will say when it is back.
      standDown(retriesLeft: 0, at: now)
      return .standDown(reason: silence)
    case .awaitingNewTable:
      standDown(retriesLeft: Self.retries, at: now)
      return .standDown(reason: daemon == nil ? "the daemon has stopped" : silence)
    case .stoodDown(_, let retriesLeft):
      phase = .reattaching(retriesLeft: retriesLeft - 1)
      return .attach(startingDaemon: false)
    case .portalStarting, .attached, .reattaching:
      return nil
    }
  }

  private mutating func standDown(retriesLeft: Int, at now: Duration) {
    let retries = daemon != nil && retriesLeft > 0
    phase = .stoodDown(retryAt: retries ? now + Self.retryDelay : nil, retriesLeft: retriesLeft)
  }
}

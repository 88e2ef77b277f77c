/// How far the front can rely on the daemon. It does no I/O.
package enum DaemonStanding: Equatable {
  /// The first table is on its way, and reads of the scheme wait for it.
  case awaited(until: Duration?)
  case attached
  /// It has left the bus, or has not answered yet. Its table holds, so that a restart shows nowhere.
  case doubted(until: Duration)
  /// Everything passes.
  case absent

  package enum Event {
    case portalStarted
    case tableCame
    case refusedToAttach
    case left
    /// It has been sent something that it must act on.
    case neededNow
    case spoke
    case timePassed
  }

  package enum Action: Equatable {
    case attach
    case ping
    case dropTable
  }

  private static let patience = Duration.seconds(3)

  var deadline: Duration? {
    switch self {
    case .awaited(let deadline): deadline
    case .doubted(let deadline): deadline
    case .attached, .absent: nil
    }
  }

  package mutating func handle(_ event: Event, at now: Duration) -> Action? {
    switch (self, event) {
    case (_, .tableCame), (.doubted, .spoke):
      self = .attached
      return nil
    case (.awaited(nil), .portalStarted):
      self = .awaited(until: now + Self.patience)
      return .attach
    case (.attached, .left):
      self = .doubted(until: now + Self.patience)
      return nil
    case (.attached, .neededNow):
      self = .doubted(until: now + Self.patience)
      return .ping
    case (.absent, .spoke):
      return .attach
    case (.awaited, .refusedToAttach):
      self = .absent
      return .dropTable
    case (.awaited(let deadline?), .timePassed) where deadline <= now,
      (.doubted(let deadline), .timePassed) where deadline <= now:
      self = .absent
      return .dropTable
    case (_, .portalStarted), (_, .refusedToAttach), (_, .left), (_, .neededNow), (_, .spoke),
      (_, .timePassed):
      return nil
    }
  }
}

/// Takes events and says what to announce. It does no I/O.
package struct Resolver: Sendable {
  package enum Event: Equatable, Sendable {
    case loaded(Overrides)
    case edit(Overrides.Edit)
    case system(SystemScheme)
    case schedule(Scheduled?)
    case fallback(Scheme)
    /// The first value is known. Nothing is announced before.
    case settled
  }

  package enum Announcement: Equatable, Sendable {
    /// At start-up there is no previous state.
    case session(State, previous: State?)
    case app(AppID, State)
  }

  package private(set) var layers = Layers()
  private var announced: State?
  package private(set) var isSettled = false

  package init() {}

  /// The events count as one change: no state between them is announced.
  package mutating func handle(_ events: [Event]) -> [Announcement] {
    var changedApps: [AppID] = []
    for event in events {
      switch event {
      case .loaded(let overrides): layers.overrides = overrides
      case .system(let scheme): layers.system = scheme
      case .schedule(let scheduled): layers.scheduled = scheduled
      case .fallback(let scheme): layers.fallback = scheme
      case .settled: isSettled = true
      case .edit(let edit):
        if layers.overrides.apply(edit), case .app(let app, _) = edit { changedApps.append(app) }
      }
    }
    guard isSettled else { return [] }
    let session = layers.state(of: nil)
    defer { announced = session }
    return (session == announced ? [] : [.session(session, previous: announced)])
      + changedApps.map { .app($0, layers.state(of: $0)) }
  }
}

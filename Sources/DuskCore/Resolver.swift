/// Takes events and says what to announce. It does no I/O.
package struct Resolver: Sendable {
  package enum Event: Equatable, Sendable {
    case loaded(Overrides)
    case edit(Overrides.Edit)
    case aliases(Aliases)
    case system(SystemScheme)
    case automatic(Automatic)
    case fallback(Scheme)
    case canInvert(Bool)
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
      case .automatic(let automatic): layers.automatic = automatic
      case .fallback(let scheme): layers.fallback = scheme
      case .settled: isSettled = true
      case .aliases(let aliases):
        let affected = [aliases, layers.aliases].flatMap { $0.mainIDs.flatMap { [$0, $1] } }
        changedApps += change(Set(affected).sorted()) { $0.aliases = aliases }
      case .canInvert(let canInvert):
        let affected = layers.overrides.inversions.keys.flatMap(layers.aliases.ids(of:))
        changedApps += change(Set(affected).sorted()) { $0.canInvert = canInvert }
      case .edit(let edit):
        let affected: [AppID] =
          switch edit {
          case .session: []
          case .app(let app, _), .inversion(let app, _): layers.aliases.ids(of: app)
          }
        changedApps += change(affected) { $0.overrides.apply(edit) }
      }
    }
    guard isSettled else { return [] }
    let session = layers.state(of: nil)
    defer { announced = session }
    return (session == announced ? [] : [.session(session, previous: announced)])
      + changedApps.map { .app($0, layers.state(of: $0)) }
  }

  /// Returns those of `apps` whose state it has changed.
  private mutating func change(_ apps: [AppID], by body: (inout Layers) -> Void) -> [AppID] {
    let before = apps.map(layers.state(of:))
    body(&layers)
    return zip(apps, before).filter { layers.state(of: $0) != $1 }.map(\.0)
  }
}

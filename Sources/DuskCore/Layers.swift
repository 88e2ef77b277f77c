/// What a schedule says now.
package struct Scheduled: Equatable, Sendable {
  package var scheme: Scheme
  package var nextTransition: UnixTime?

  package init(_ scheme: Scheme, until nextTransition: UnixTime?) {
    self.scheme = scheme
    self.nextTransition = nextTransition
  }
}

/// What decides by itself, below the overrides.
package struct Automatic: Equatable, Sendable {
  package var scheduled: Scheduled?
  /// Nil unless the battery is to count, and is known.
  package var isOnBattery: Bool?

  package init(scheduled: Scheduled? = nil, isOnBattery: Bool? = nil) {
    self.scheduled = scheduled
    self.isOnBattery = isOnBattery
  }

  package var scheme: Scheme? { isOnBattery == true ? .dark : scheduled?.scheme }
  /// Whether a next switch can come, to end a choice that lasts until then.
  package var canSwitch: Bool { scheduled != nil || isOnBattery != nil }
}

/// Every input to the scheme, and the one place where it is decided.
package struct Layers: Sendable {
  package var overrides = Overrides()
  package var aliases = Aliases()
  package var automatic = Automatic()
  package var system = SystemScheme.noPreference
  /// What a system without a preference means.
  package var fallback = Scheme.light
  /// Whether a compositor inverts windows for us.
  package var canInvert = false

  package init() {}

  /// The state of `app`, or of the session.
  package func state(of app: AppID?) -> State {
    var state = state(ofAppIn: app.map(mode(of:)))
    state.inversion = app.map(inversion(of:)) ?? .never
    if canInvert { state.heldSide = state.inversion.scheme?.opposite }
    return state
  }

  /// Under whichever of the app's ids it is stored.
  package func mode(of app: AppID) -> Mode {
    Mode(aliases.choice(of: app) { overrides[$0].scheme })
  }

  package func inversion(of app: AppID) -> Inversion {
    guard !overrides.inversions.isEmpty else { return .never }
    return aliases.choice(of: app) { overrides.inversions[$0] } ?? .never
  }

  /// The edit, and after it those that clear the app's other ids. In this order, the app shows no
  /// third mode on its way.
  package func withAliasesCleared(_ edit: Overrides.Edit) -> [Overrides.Edit] {
    let clearings: [Overrides.Edit] =
      switch edit {
      case .session: []
      case .app(let app, _): aliases.ids(of: app).map { .app($0, .follow) }
      case .inversion(let app, _): aliases.ids(of: app).map { .inversion($0, .never) }
      }
    let stored = clearings.reversed().filter { overrides.inverse(of: $0) != $0 }
    if clearings.contains(edit) { return stored.isEmpty ? [edit] : stored }
    return [edit] + stored.filter { overrides.inverse(of: $0) != overrides.inverse(of: edit) }
  }

  /// The state of any app with that mode, or of the session.
  package func state(ofAppIn appOverride: Mode?) -> State {
    let (session, next) = (overrides.session, automatic.scheduled?.nextTransition)
    let (scheme, source) = decide(app: appOverride ?? .follow, session: session.mode)
    return State(
      scheme: scheme, source: source, system: system, override: session.mode,
      appOverride: appOverride, nextTransition: next,
      overrideUntil: session.until ?? (session.heldSince == nil ? nil : next))
  }

  /// The edit that flips the scheme. It pins nothing where the target would be inherited anyway.
  package func toggle(_ app: AppID?, at now: UnixTime) -> Overrides.Edit {
    let target = state(of: app).scheme.opposite
    let inherited = decide(app: .follow, session: app == nil ? .follow : overrides.session.mode).0
    let mode = inherited == target ? Mode.follow : Mode(target)
    if let app { return .app(app, mode) }
    return .session(SessionOverride(mode, heldSince: automatic.canSwitch ? now : nil))
  }

  /// The edits after which an app that draws itself on that side shows the other.
  package func invert(_ app: AppID, drawing side: Scheme, at now: UnixTime) -> [Overrides.Edit] {
    [.inversion(app, Inversion(side.opposite))]
      + (state(of: app).scheme == side ? [toggle(app, at: now)] : [])
  }

  /// What a flip of the desktop's own switch leaves of the session's override.
  package func override(afterFlipTo scheme: Scheme, at now: UnixTime) -> SessionOverride {
    automatic.scheme == scheme.opposite ? .init(Mode(scheme), heldSince: now) : .init(.follow)
  }

  private func decide(app: Mode, session: Mode) -> (Scheme, Source) {
    if let scheme = app.scheme { return (scheme, .appOverride) }
    if let scheme = session.scheme { return (scheme, .override) }
    if automatic.isOnBattery == true { return (.dark, .battery) }
    if let scheme = automatic.scheduled?.scheme { return (scheme, .schedule) }
    if let scheme = system.scheme { return (scheme, .system) }
    return (fallback, .default)
  }
}

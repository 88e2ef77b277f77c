/// What a schedule says now.
package struct Scheduled: Equatable, Sendable {
  package var scheme: Scheme
  package var nextTransition: UnixTime?

  package init(_ scheme: Scheme, until nextTransition: UnixTime?) {
    self.scheme = scheme
    self.nextTransition = nextTransition
  }
}

/// Every input to the scheme, and the one place where it is decided.
package struct Layers: Sendable {
  package var overrides = Overrides()
  package var aliases = Aliases()
  package var scheduled: Scheduled?
  package var system = SystemScheme.noPreference
  /// What a system without a preference means.
  package var fallback = Scheme.light

  package init() {}

  /// The state of `app`, or of the session.
  package func state(of app: AppID?) -> State { state(ofAppIn: app.map(mode(of:))) }

  /// Under whichever of the app's ids it is stored.
  package func mode(of app: AppID) -> Mode { aliases.mode(of: app) { overrides[$0] } }

  /// The edit, and after it those that clear the app's other ids. In this order, the app shows no
  /// third mode on its way.
  package func withAliasesCleared(_ edit: Overrides.Edit) -> [Overrides.Edit] {
    guard case .app(let app, let mode) = edit else { return [edit] }
    let stored = aliases.ids(of: app).reversed().filter { overrides[$0] != .follow }
    if mode == .follow { return stored.isEmpty ? [edit] : stored.map { .app($0, .follow) } }
    return [edit] + stored.filter { $0 != app }.map { .app($0, .follow) }
  }

  /// The state of any app with that mode, or of the session.
  package func state(ofAppIn appOverride: Mode?) -> State {
    let session = overrides.session
    let (scheme, source) = decide(app: appOverride ?? .follow, session: session.mode)
    return State(
      scheme: scheme, source: source, system: system, override: session.mode,
      appOverride: appOverride, nextTransition: scheduled?.nextTransition,
      overrideUntil: session.until ?? (session.heldSince == nil ? nil : scheduled?.nextTransition))
  }

  /// The edit that flips the scheme. It pins nothing where the target would be inherited anyway.
  package func toggle(_ app: AppID?, at now: UnixTime) -> Overrides.Edit {
    let target = state(of: app).scheme.opposite
    let inherited = decide(app: .follow, session: app == nil ? .follow : overrides.session.mode).0
    let mode = inherited == target ? Mode.follow : Mode(target)
    if let app { return .app(app, mode) }
    return .session(SessionOverride(mode, heldSince: scheduled == nil ? nil : now))
  }

  /// What a flip of the desktop's own switch leaves of the session's override.
  package func override(afterFlipTo scheme: Scheme, at now: UnixTime) -> SessionOverride {
    scheduled?.scheme == scheme.opposite ? .init(Mode(scheme), heldSince: now) : .init(.follow)
  }

  private func decide(app: Mode, session: Mode) -> (Scheme, Source) {
    if let scheme = app.scheme { return (scheme, .appOverride) }
    if let scheme = session.scheme { return (scheme, .override) }
    if let scheme = scheduled?.scheme { return (scheme, .schedule) }
    if let scheme = system.scheme { return (scheme, .system) }
    return (fallback, .default)
  }
}

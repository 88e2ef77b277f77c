/// The layer that decided a scheme.
package enum Source: String, Sendable {
  case appOverride = "app-override"
  case override, battery, schedule, system, `default`
}

/// All that is published about the session, or about one app.
package struct State: Equatable, Sendable {
  package var scheme: Scheme
  package var source: Source
  package var system: SystemScheme
  package var override: Mode
  /// Nil in the session's state.
  package var appOverride: Mode?
  package var nextTransition: UnixTime?
  /// When the session override returns to `follow` by itself.
  package var overrideUntil: UnixTime?
  package var inversion = Inversion.never
  /// The side that the app draws in whatever its scheme is, since the compositor makes the other.
  package var heldSide: Scheme?

  package init(
    scheme: Scheme, source: Source, system: SystemScheme, override: Mode, appOverride: Mode?,
    nextTransition: UnixTime?, overrideUntil: UnixTime?
  ) {
    self.scheme = scheme
    self.source = source
    self.system = system
    self.override = override
    self.appOverride = appOverride
    self.nextTransition = nextTransition
    self.overrideUntil = overrideUntil
  }

  /// The mode of whatever this is the state of.
  package var mode: Mode { appOverride ?? override }

  /// Whether no override or schedule has a say.
  package var isLeftToSystem: Bool { source == .system || source == .default }

  /// For a tooltip.
  package var summary: String { "\(mode.title) (now \(scheme.rawValue))" }

  /// What the app is told, while `scheme` is what the user sees.
  package var drawnScheme: Scheme { heldSide ?? scheme }
  /// The mode that would have it draw that.
  package var drawnMode: Mode { heldSide.map(Mode.init) ?? mode }
  package var isInverted: Bool { drawnScheme != scheme }

  /// The drawn scheme in the portal's encoding, in which a light that nobody chose is no preference.
  package var portalValue: UInt32 {
    drawnScheme == .dark ? 1 : source == .default && heldSide == nil ? 0 : 2
  }
}

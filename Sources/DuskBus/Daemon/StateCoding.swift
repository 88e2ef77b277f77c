import DBus
import DuskCore

/// One key of a state. Those of the session are also the interface's properties.
package struct StateKey: Sendable {
  package let name: String
  package let value: @Sendable (State) -> Value

  package static let system = StateKey(name: "SystemScheme") { .string($0.system.rawValue) }
  package static let override = StateKey(name: "Override") { .string($0.override.rawValue) }
  static let scheme = StateKey(name: "EffectiveScheme") { .string($0.scheme.rawValue) }
  static let portalValue = StateKey(name: "PortalColorScheme") { .uint32($0.portalValue) }
  static let source = StateKey(name: "Source") { .string($0.source.rawValue) }
  static let nextTransition = StateKey(name: "NextTransition") { microseconds($0.nextTransition) }
  static let overrideUntil = StateKey(name: "OverrideUntil") { microseconds($0.overrideUntil) }
  static let appOverride = StateKey(name: "AppOverride") { .string($0.mode.rawValue) }
  static let inversion = StateKey(name: "Inversion") { .string($0.inversion.rawValue) }

  package static let ofSession = [
    system, override, scheme, portalValue, source, nextTransition, overrideUntil,
  ]

  static func microseconds(_ time: UnixTime?) -> Value {
    .uint64(UInt64(clamping: time ?? 0) * 1_000_000)
  }
}

extension State {
  package var pairs: [(String, Value)] {
    (StateKey.ofSession + (appOverride == nil ? [] : [.appOverride, .inversion])).map {
      ($0.name, $0.value(self))
    }
  }

  /// From an `a{sv}`. Keys and words that this release does not know are ignored.
  package init?(_ dictionary: Value?) {
    func text(_ key: StateKey) -> String { dictionary?[key.name]?.string ?? "" }
    func time(_ key: StateKey) -> UnixTime? {
      dictionary?[key.name]?.uint64.flatMap { $0 == 0 ? nil : UnixTime($0 / 1_000_000) }
    }
    guard let scheme = Scheme(rawValue: text(.scheme)) else { return nil }
    self.init(
      scheme: scheme, source: Source(rawValue: text(.source)) ?? .system,
      system: SystemScheme(rawValue: text(.system)) ?? .noPreference,
      override: Mode(rawValue: text(.override)) ?? .follow,
      appOverride: Mode(rawValue: text(.appOverride)), nextTransition: time(.nextTransition),
      overrideUntil: time(.overrideUntil))
    inversion = Inversion(rawValue: text(.inversion)) ?? .never
    let told = SystemScheme(portalValue: dictionary?[StateKey.portalValue.name]?.uint32 ?? 0).scheme
    if told == inversion.scheme?.opposite { heldSide = told }
  }
}

import DBus
import DuskBus

/// What one connection takes one setting to be.
enum Belief {
  /// It needs a signal, whatever the setting is by then. Either an earlier front may have told it
  /// anything, or a read gave it one value while it believed another. A further read settles
  /// nothing, since that reaches only the part of an app that made it.
  case unknown
  /// It has heard nothing since it connected, which was under this table.
  case asOnArrival(ViewTable)
  /// It has only the portal's own value, which we have not seen.
  case portalsOwn
  case value(Value)

  /// With `asOnArrival` worked out. Nil if that takes an identity which is not known yet.
  func resolved(of setting: Setting, for identity: CallerIdentity?) -> Belief? {
    guard case .asOnArrival(let table) = self else { return self }
    guard identity != nil || !table.dependsOnCaller(setting) else { return nil }
    return table.value(of: setting, for: identity ?? .anonymous).map(Belief.value) ?? .portalsOwn
  }

  /// `value` is nil if the portal answered, with a value that we have not seen.
  func afterReading(_ value: Value?) -> Belief {
    switch self {
    case .asOnArrival, .portalsOwn: value.map(Belief.value) ?? .portalsOwn
    case .value(let believed): believed == value ? self : .unknown
    case .unknown: .unknown
    }
  }

  /// `isOurs`: the value comes from a view, and not from the portal.
  func needsSignal(of value: Value, isOurs: Bool) -> Bool {
    switch self {
    case .unknown, .asOnArrival: true
    case .portalsOwn: isOurs
    case .value(let believed): believed != value
    }
  }
}

import DuskCore

/// Decides when to read one source of the system scheme, and which value to believe.
///
/// With several backends, the portal passes on signals from those that its `Read` overrules. So a
/// signal is only a reason to read, and its own value is the last resort.
package struct ReadQueue {
  package enum Action: Equatable {
    case read
    case believe(SystemScheme)
    /// The source has no value to give.
    case giveUp
  }

  private var isReading = false
  /// Whether a read was asked for after the read in flight was sent, so that its answer may be out of date.
  private var isStale = false
  private var signalled: SystemScheme?
  private var believesSignal = false

  package init() {}

  /// Whether a signal waits for a read to confirm it.
  package var hasUnconfirmedSignal: Bool { signalled != nil && !believesSignal }

  package mutating func requestRead(signalled value: SystemScheme? = nil) -> [Action] {
    if let value {
      signalled = value
      believesSignal = false
    }
    isStale = isReading
    isReading = true
    return isStale ? [] : [.read]
  }

  /// The value is nil if the read failed.
  package mutating func readFinished(_ value: SystemScheme?) -> [Action] {
    if isStale {
      isStale = false
      return [.read]
    }
    defer { self = ReadQueue() }
    return [(value ?? signalled).map(Action.believe) ?? .giveUp]
  }

  /// The read that should confirm a signal is taking too long.
  package mutating func patienceEnded() -> [Action] {
    guard let signalled, !believesSignal else { return [] }
    believesSignal = true
    return [.believe(signalled)]
  }
}

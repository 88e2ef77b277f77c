import DBus

/// Holds calls until the first value is known, so that no app flashes light at login.
final class StartupGate {
  private static let limit = 16_384

  private var held: [() -> Void]? = []

  var isOpen: Bool { held == nil }

  func pass(_ call: Invocation, _ body: @escaping () -> Void) {
    if let refusal = admit(body) { call.fail(refusal) }
  }

  /// Runs `body` now or at the opening, or returns why not.
  func admit(_ body: @escaping () -> Void) -> BusError? {
    guard held?.count ?? 0 < Self.limit else {
      return BusError(.limitsExceeded, "\(Self.limit) calls are waiting for start-up; try again")
    }
    if isOpen { body() } else { held?.append(body) }
    return nil
  }

  func open() {
    let bodies = held ?? []
    held = nil
    for body in bodies { body() }
  }
}

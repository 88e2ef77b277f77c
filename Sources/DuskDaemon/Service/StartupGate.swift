import DBus

/// Holds calls until the first value is known, so that no app flashes light at login.
final class StartupGate {
  private static let limit = 16_384

  private var held: [() -> Void]? = []

  var isOpen: Bool { held == nil }

  func pass(_ call: Invocation, _ body: @escaping () -> Void) {
    guard let count = held?.count else { return body() }
    guard count < Self.limit else {
      return call.fail(
        BusError(.limitsExceeded, "\(Self.limit) calls are waiting for start-up; try again"))
    }
    held?.append(body)
  }

  func open() {
    let bodies = held ?? []
    held = nil
    for body in bodies { body() }
  }
}

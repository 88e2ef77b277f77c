import DBus
import DuskBus
import Linux

/// Replaces a front that does not answer, since it hangs every call to the portal. It asks only
/// after the daemon has sent the front something, so an idle session never wakes it.
final class FrontWatchdog {
  private enum Phase {
    case idle
    /// The question comes a moment later, so that it slows no change, and one serves for a burst.
    case due(EventLoop.Timer)
    /// The timer is nil while we look into the silence, or have decided to bear it.
    case asked(EventLoop.Timer?, isAnotherDue: Bool)
  }

  private static let delay = Duration.milliseconds(100)
  private static let patience = Duration.seconds(10)

  /// Whether it was a front that answered, or the portal itself.
  var onAnswer: (_ isFront: Bool) -> Void = { _ in }

  private let context: Context
  private let background: Background
  private var portal: BusName?
  private var phase = Phase.idle
  private var restarts = RestartLimit()

  init(_ context: Context) throws(SystemError) {
    self.context = context
    background = try Background(on: context.loop)
  }

  func watch(_ newPortal: BusName?) {
    guard newPortal != portal else { return }
    portal = newPortal
    phase = .idle
    ask()
  }

  func expectAnswer() {
    switch phase {
    case .idle: phase = .due(context.loop.after(Self.delay) { [unowned self] in ask() })
    case .due: break
    case .asked(let timer, _): phase = .asked(timer ?? waitForAnswer(), isAnotherDue: true)
    }
  }

  private func ask() {
    guard let asked = portal else {
      phase = .idle
      return
    }
    phase = .asked(waitForAnswer(), isAnotherDue: false)
    // Any call would do, and we bypass the front anyway.
    context.connection.call(Endpoint.front.at(asked), "Bypass", timeout: nil) { [self] reply in
      guard asked == portal, case .asked(_, let isAnotherDue) = phase else { return }
      phase = .idle
      if isAnotherDue { expectAnswer() }
      switch reply {
      case .success: onAnswer(true)
      case .failure(let error): if error.meansNoSuchMember { onAnswer(false) }
      }
    }
  }

  /// The loop's clock stands still in a suspend, but not while the session is frozen around one.
  /// A timer that rings late shows that we did not run, and so perhaps neither did the front.
  private func waitForAnswer() -> EventLoop.Timer {
    let start = EventLoop.now
    return context.loop.after(Self.patience) { [unowned self] in
      let wasAwake = EventLoop.now - start < Self.patience + .seconds(1)
      phase = .asked(wasAwake ? nil : waitForAnswer(), isAnotherDue: true)
      if wasAwake, let portal { examine(portal) }
    }
  }

  private func isStillSilent(_ silent: BusName) -> Bool {
    if case .asked = phase { portal == silent } else { false }
  }

  private func examine(_ silent: BusName) {
    background.run { [environment = context.environment] () -> (FrontProcess, isSharing: Bool)? in
      guard let bus = try? Connection.sessionBus(in: environment, loop: EventLoop()),
        let front = bus.processID(of: silent).flatMap(FrontProcess.find(ofPortal:))
      else { return nil }
      return (front, bus.isSharingScreen(environment))
    } then: { [unowned self] found in
      guard let (front, isSharing) = found, isStillSilent(silent) else { return }
      if isSharing {
        Log.warning("the front does not answer, but stays while a screen is being shared")
      } else if restarts.allowsAnother() {
        Log.warning(
          "replacing the front, which has not answered for \(Self.patience.components.seconds) s")
        front.endWithPortal()
      } else {
        Log.warning(
          "the front does not answer, and has been replaced too often; see duskctl doctor")
      }
    }
  }
}

import DBus
import Linux

/// A question to the daemon whose answer is kept fresh: one call at a time, however fast the reasons
/// come, and another after a stall or a refusal.
final class StandingQuestion {
  private static let retryDelay = Duration.seconds(1)

  private unowned let client: AppearanceClient
  private let request: Request
  private let onReply: (Reply) -> Void
  private let calls = OneAtATime()
  /// Those who need an answer newer than the call in flight.
  private var waiting: [() -> Void] = []
  private var retry: EventLoop.Timer?

  init(_ request: Request, through client: AppearanceClient, onReply: @escaping (Reply) -> Void) {
    self.client = client
    self.request = request
    self.onReply = onReply
  }

  func ask(then completion: (() -> Void)? = nil) {
    if let completion { waiting.append(completion) }
    calls.run { [unowned self] done in call(then: done) }
  }

  private func call(then done: @escaping () -> Void) {
    retry = nil
    let completions = waiting
    waiting = []
    client.send(request) { [weak self] reply in
      guard let self else { return }
      if case .failure(let error) = reply, [.noReply, .limitsExceeded].contains(error.name) {
        retry = client.connection.loop.after(Self.retryDelay) { [unowned self] in ask() }
      }
      onReply(reply)
      for completion in completions { completion() }
      done()
    }
  }
}

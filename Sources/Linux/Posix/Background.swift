import Synchronization

/// Runs work that may block on a thread of its own, and hands each result to the loop, in order.
package final class Background {
  private final class Slot<Outcome: Sendable>: Sendable {
    let outcome = Mutex<Outcome?>(nil)
  }

  private let worker: Worker
  private let finished: Mailbox<Void>
  private var completions: [() -> Void] = []
  private var delivery: Subscription?

  package init(on loop: EventLoop, sharing worker: Worker? = nil) throws(SystemError) {
    if let worker { self.worker = worker } else { self.worker = try Worker() }
    finished = try Mailbox(on: loop)
    delivery = finished.deliver(on: loop) { [unowned self] in
      self.worker.awaitedResults -= 1
      completions.removeFirst()()
    }
  }

  package func run<Outcome: Sendable>(
    _ work: @escaping @Sendable () -> Outcome, then completion: @escaping (Outcome) -> Void
  ) {
    let slot = Slot<Outcome>()
    completions.append { slot.outcome.withLock { $0 }.map(completion) }
    worker.awaitedResults += 1
    worker.run { [finished] in
      let outcome = work()
      slot.outcome.withLock { $0 = outcome }
      finished.post(())
    }
  }
}

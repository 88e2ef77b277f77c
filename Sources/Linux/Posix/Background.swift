/// Runs work that may block on a thread of its own, and hands each result to the loop, in order. The
/// thread starts with the first job.
package final class Background {
  /// One for each loop, since every descriptor in its poll set adds to the time of every call.
  final class Returns {
    fileprivate let finished: Mailbox<Int>
    fileprivate var completions: [Int: () -> Void] = [:]
    fileprivate var lastID = 0
    private var watch: EventLoop.Watch?

    fileprivate init(on loop: EventLoop) throws(SystemError) {
      finished = try Mailbox()
      watch = finished.deliver(on: loop) { [unowned self] in completions.removeValue(forKey: $0)?()
      }
    }
  }

  private let jobs: Mailbox<@Sendable () -> Void>
  private let returns: Returns
  private var isRunning = false
  private var awaitedResults = 0

  package init(on loop: EventLoop) throws(SystemError) {
    jobs = try Mailbox()
    if let shared = loop.returns { returns = shared } else { returns = try Returns(on: loop) }
    loop.returns = returns
  }

  package var isIdle: Bool { awaitedResults == 0 }

  /// For the thread to call, exactly once. `completion` then runs on the loop.
  package func callback<Outcome: Sendable>(_ completion: @escaping (Outcome) -> Void)
    -> @Sendable (Outcome) -> Void
  {
    let slot = Shared<Outcome?>(nil)
    awaitedResults += 1
    returns.lastID += 1
    returns.completions[returns.lastID] = { [self] in
      awaitedResults -= 1
      slot.withLock { $0 }.map(completion)
    }
    return { [finished = returns.finished, id = returns.lastID] outcome in
      slot.withLock { $0 = outcome }
      finished.post(id)
    }
  }

  package func run<Outcome: Sendable>(
    _ work: @escaping @Sendable () -> Outcome, then completion: @escaping (Outcome) -> Void
  ) {
    jobs.post { [finish = callback(completion)] in finish(work()) }
    guard !isRunning else { return }
    do {
      try startThread { [jobs] in
        let loop = EventLoop()
        withExtendedLifetime(jobs.deliver(on: loop) { $0() }) { loop.run { false } }
      }
      isRunning = true
    } catch {
      // Slow is better than never.
      Log.warning("\(error)")
      for job in jobs.takeAll() { job() }
    }
  }
}

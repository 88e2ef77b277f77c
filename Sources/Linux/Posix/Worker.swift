import CLinux
import Glibc

/// A thread for calls that may block. It runs jobs in order, and starts with the first.
package final class Worker {
  private let jobs: Mailbox<@Sendable () -> Void>
  private var isRunning = false
  /// The results that a `Background` has yet to hand to its loop.
  var awaitedResults = 0

  package var isIdle: Bool { awaitedResults == 0 }

  package init() throws(SystemError) { jobs = try Mailbox() }

  package func run(_ job: @escaping @Sendable () -> Void) {
    jobs.post(job)
    guard !isRunning else { return }
    do {
      try startThread { [jobs] in
        let loop = EventLoop()
        let delivery = jobs.deliver(on: loop) { $0() }
        withExtendedLifetime(delivery) { loop.run { false } }
      }
      isRunning = true
    } catch {
      // Slow is better than never.
      Log.warning("\(error)")
      for job in jobs.takeAll() { job() }
    }
  }
}

/// Runs `body` on a detached thread that takes none of the process's signals.
package func startThread(_ body: @escaping @Sendable () -> Void) throws(SystemError) {
  final class Start {
    let body: @Sendable () -> Void
    init(_ body: @escaping @Sendable () -> Void) { self.body = body }
  }
  var all = sigset_t()
  var previous = sigset_t()
  sigfillset(&all)
  pthread_sigmask(SIG_SETMASK, &all, &previous)
  defer { pthread_sigmask(SIG_SETMASK, &previous, nil) }

  let start = Unmanaged.passRetained(Start(body))
  var thread = pthread_t()
  let code = pthread_create(
    &thread, nil,
    { context in
      linux_name_thread("dusk")
      if let context { Unmanaged<Start>.fromOpaque(context).takeRetainedValue().body() }
      return nil
    }, start.toOpaque())
  guard code == 0 else {
    start.release()
    throw SystemError(code, "start a thread")
  }
  pthread_detach(thread)
}

import DuskBus
import Linux

/// Runs the daemon's jobs on the desktop, each in a process of its own. One that fails costs a line in
/// the log and a finding of the doctor's.
final class DesktopWorkers {
  /// By job, why its last worker gave no answer.
  private(set) var failures: [String: String] = [:]

  private let environment: Environment
  private let loop: EventLoop
  private(set) var running: [Int: Subscription] = [:]
  private var lastID = 0

  init(environment: Environment, loop: EventLoop) {
    (self.environment, self.loop) = (environment, loop)
  }

  /// `completion` gets nil for a failure.
  func run<Question, Answer>(
    _ job: DesktopJob<Question, Answer>, _ question: Question, more: Descriptor? = nil,
    completion: @escaping (Answer?) -> Void
  ) {
    lastID += 1
    running[lastID] = job.start(question, in: environment, on: loop, more: more) {
      [unowned self, lastID] result in
      running[lastID] = nil
      var failure: String?
      if case .failure(let error) = result { failure = "\(error)" }
      if let failure, !failures.values.contains(failure) { Log.warning(failure) }
      failures[job.name] = failure
      completion(try? result.get())
      if running.isEmpty { Process.releaseFreeMemory() }
    }
  }
}

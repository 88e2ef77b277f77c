/// Runs a job that ends later, never two at once. However often it is asked for meanwhile, it runs
/// once more afterwards, since the run under way may have begun too early.
package final class OneAtATime {
  package typealias Job = (_ done: @escaping () -> Void) -> Void

  private enum Phase {
    case idle
    case running(next: Job?)
  }

  private var phase = Phase.idle

  package init() {}

  package var isIdle: Bool { if case .idle = phase { true } else { false } }

  /// Of the jobs that wait, only the last is kept.
  package func run(_ job: @escaping Job) {
    guard isIdle else {
      phase = .running(next: job)
      return
    }
    phase = .running(next: nil)
    job { [weak self] in self?.finish() }
  }

  private func finish() {
    guard case .running(let next) = phase else { return }
    phase = .idle
    if let next { run(next) }
  }
}

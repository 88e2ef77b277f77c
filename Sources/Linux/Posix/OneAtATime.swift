/// Runs a job that ends later, never two at once. However often it is asked for meanwhile, it runs
/// once more afterwards, since the run under way may have begun too early.
package final class OneAtATime {
  package typealias Job = (_ done: @escaping () -> Void) -> Void

  package private(set) var isIdle = true
  private var next: Job?

  package init() {}

  /// Of the jobs that wait, only the last is kept.
  package func run(_ job: @escaping Job) {
    next = job
    if isIdle { runNext() }
  }

  private func runNext() {
    isIdle = next == nil
    if let job = next.take() { job { [weak self] in self?.runNext() } }
  }
}

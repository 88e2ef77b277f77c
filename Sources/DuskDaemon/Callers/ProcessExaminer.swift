import DBus
import Linux

/// Looks at other processes off the loop, and gives up on one whose files hang.
final class ProcessExaminer<Finding: Sendable> {
  enum Subject {
    case connection(BusName)
    case process(Int32)
  }

  enum Failure: String, Error {
    case tooMany
    case noProcess = "the bus knows no process for it; a caller must stay connected until the reply"
    case tooSlow = "examining its process took too long"
  }

  /// `handle` is a pidfd, where the bus offers one.
  typealias Examination = @Sendable (_ pid: Int32, _ handle: Descriptor?) -> Finding
  typealias Completion = (Result<Finding, Failure>) -> Void

  private static var patience: Duration { .seconds(5) }
  /// Each may hold a descriptor.
  private static var limit: Int { 512 }

  private let connection: Connection
  private var background: Background
  private var spareThreads = 8
  private var waiting: [Int: (completion: Completion, deadline: EventLoop.Timer)] = [:]
  /// With those that were given up on, but still occupy a thread or its queue.
  private var unfinishedCount = 0
  private var lastID = 0
  private var lastIDOfOldThread = 0

  init(on connection: Connection) throws(SystemError) {
    self.connection = connection
    background = try Background(on: connection.loop)
  }

  /// `completion` runs once, and never before this returns.
  func examine(
    _ subject: Subject, by examination: @escaping Examination, completion: @escaping Completion
  ) {
    switch subject {
    case .process(let pid):
      run({ examination(pid, nil) }, completion: completion)
    case .connection(let name):
      guard let id = admit(completion) else { return }
      connection.call(.bus, "GetConnectionCredentials", [.string(name.description)]) {
        [self] reply in
        let credentials = try? reply.get().first
        guard let pid = credentials?["ProcessID"]?.uint32.flatMap(Int32.init(exactly:)), pid > 0
        else { return finish(id, .failure(.noProcess)) }
        let handle = credentials?["ProcessFD"]?.descriptor
        background.run({ examination(pid, handle) }, then: { self.finish(id, .success($0)) })
      }
    }
  }

  /// The same for work that is about no one process.
  func run(_ work: @escaping @Sendable () -> Finding, completion: @escaping Completion) {
    guard let id = admit(completion) else { return }
    background.run(work) { [self] in finish(id, .success($0)) }
  }

  private func finish(_ id: Int, _ result: Result<Finding, Failure>) {
    unfinishedCount -= 1
    waiting.removeValue(forKey: id)?.completion(result)
  }

  /// Returns the id under which to finish. Nil if too many are unfinished.
  private func admit(_ completion: @escaping Completion) -> Int? {
    guard unfinishedCount < Self.limit else {
      connection.loop.later { completion(.failure(.tooMany)) }
      return nil
    }
    unfinishedCount += 1
    lastID += 1
    let deadline = connection.loop.after(Self.patience) { [unowned self, lastID] in giveUp(lastID) }
    waiting[lastID] = (completion, deadline)
    return lastID
  }

  private func giveUp(_ id: Int) {
    // A thread that hangs must not hold up everyone else. Those queued behind it are not to blame.
    if id > lastIDOfOldThread, spareThreads > 0, let fresh = try? Background(on: connection.loop) {
      background = fresh
      spareThreads -= 1
      lastIDOfOldThread = lastID
    }
    waiting.removeValue(forKey: id)?.completion(.failure(.tooSlow))
  }
}

extension BusError {
  static let tooManyLookups = BusError(
    .limitsExceeded, "Too many calls are waiting to be identified; try again later")
}

import DBus
import DuskApps
import Posix
import Synchronization

/// Finds out which app a connection or a process is, off the loop.
final class AppFinder {
  struct Finding: Sendable {
    let identification: Identification?
    var clues = ProcessClues()
    /// Whether menus show its entry.
    var isListed = false
    fileprivate let catalogGeneration: Int
  }

  typealias Examiner = ProcessExaminer<Finding>

  /// What the examiner's threads share.
  private final class Knowledge: Sendable {
    private static let registrationLimit = 1024

    private let catalog: Mutex<AppCatalog>
    /// A registration comes on one connection, and counts for the whole process.
    private let registrations = Mutex<[(pid: Int32, startTime: String, id: String)]>([])

    init(_ environment: Environment) { catalog = Mutex(AppCatalog(environment)) }

    func identify(_ pid: Int32, handle: Descriptor?, registeredID: String) -> Finding {
      var clues = ProcessClues(of: pid, handle: handle)
      clues.registeredAs = registrations.withLock { [startTime = clues.startTime] known in
        if !registeredID.isEmpty {
          known = known.filter { $0.pid != pid }.suffix(Self.registrationLimit - 1)
          known.append((pid, startTime, registeredID))
        }
        return known.last { $0.pid == pid && $0.startTime == startTime }?.id
      }
      let catalog = freshCatalog()
      let identification = Identification(of: clues, among: catalog.entries)
      return Finding(
        identification: identification, clues: clues,
        isListed: catalog.entries.contains { $0.isListed && $0.id == identification?.app },
        catalogGeneration: catalog.generation)
    }

    func freshCatalog() -> AppCatalog {
      catalog.withLock { catalog in
        catalog.refresh()
        return catalog
      }
    }
  }

  /// Entries have changed, so an earlier answer may no longer hold.
  var onNewEntries: () -> Void = {}

  private let examiner: Examiner
  private let knowledge: Knowledge
  private var catalogGeneration: Int?
  private var isCheckingEntries = false

  init(on connection: Connection, environment: Environment) throws(SystemError) {
    examiner = try Examiner(on: connection)
    knowledge = Knowledge(environment)
  }

  func identify(
    _ subject: Examiner.Subject, registeredID: String = "",
    completion: @escaping Examiner.Completion
  ) {
    let examination: Examiner.Examination = { [knowledge] in
      knowledge.identify($0, handle: $1, registeredID: registeredID)
    }
    examiner.examine(subject, by: examination) { [unowned self] result in
      completion(result)
      note(result)
    }
  }

  /// Reads the entries if they have changed. Watching their folders would wake an idle daemon.
  func checkEntries() {
    guard !isCheckingEntries else { return }
    isCheckingEntries = true
    let check: Examiner.Examination = { [knowledge] _, _ in
      Finding(identification: nil, catalogGeneration: knowledge.freshCatalog().generation)
    }
    examiner.examine(.process(0), by: check) { [unowned self] result in
      isCheckingEntries = false
      note(result)
    }
  }

  private func note(_ result: Result<Finding, Examiner.Failure>) {
    guard let generation = try? result.get().catalogGeneration else { return }
    defer { catalogGeneration = generation }
    if let catalogGeneration, catalogGeneration != generation { onNewEntries() }
  }
}

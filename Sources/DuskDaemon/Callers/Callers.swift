import DBus
import Posix
import XDG

/// Finds out who is calling, once for each connection, and keeps each caller's calls in order
/// meanwhile.
final class Callers {
  private static let patience = Duration.seconds(5)
  private static let waitingLimit = 16_384
  /// Each lookup may hold a descriptor.
  private static let lookupLimit = 512
  /// Watching for callers to leave would wake us for every connection on the bus. Unique names
  /// are never reused, so it is enough to forget those that have not called for a while.
  private static let generationSize = 512

  private struct Lookup {
    var waiting: [(Confinement) -> Void]
    let deadline: EventLoop.Timer
  }

  private let connection: Connection
  private var worker: Worker
  private var spareWorkers = 8
  private let results: Mailbox<(BusName, Confinement)>
  private var delivery: Subscription?
  private var recent: [BusName: Confinement] = [:]
  private var older: [BusName: Confinement] = [:]
  private var lookups: [BusName: Lookup] = [:]
  private var waitingCount = 0
  private var runningLookups = 0

  init(on connection: Connection) throws(SystemError) {
    self.connection = connection
    worker = try Worker()
    results = try Mailbox(on: connection.loop)
    delivery = results.deliver(on: connection.loop) { [unowned self] caller, confinement in
      runningLookups -= 1
      finish(caller, confinement)
    }
  }

  var isIdle: Bool { lookups.isEmpty }

  func identify(_ call: Invocation, then body: @escaping (Confinement) -> Void) {
    let caller = call.sender
    if let known = recent[caller] ?? older[caller] {
      remember(caller, known)
      return body(known)
    }
    guard waitingCount < Self.waitingLimit,
      lookups[caller] != nil || runningLookups < Self.lookupLimit
    else {
      return call.fail(
        BusError(.limitsExceeded, "Too many calls are waiting to be identified; try again later"))
    }
    if lookups[caller] == nil { lookUp(caller) }
    lookups[caller]?.waiting.append(body)
    waitingCount += 1
  }

  /// For a call that anyone may make. It can only wait behind the same caller's own write.
  func inOrder(_ call: Invocation, _ body: @escaping () -> Void) {
    if lookups[call.sender] == nil { body() } else { identify(call) { _ in body() } }
  }

  private func lookUp(_ caller: BusName) {
    let deadline = connection.loop.after(Self.patience) { [unowned self] in
      finish(caller, .unknown(reason: "examining its process took too long"))
      // The next try may go better, and a thread that hangs must not hold up everyone else.
      recent[caller] = nil
      if spareWorkers > 0, let fresh = try? Worker() {
        worker = fresh
        spareWorkers -= 1
      }
    }
    lookups[caller] = Lookup(waiting: [], deadline: deadline)
    runningLookups += 1
    connection.call(.bus, "GetConnectionCredentials", [.string(caller.description)]) {
      [self] reply in
      let credentials = try? reply.get().first
      guard let pid = credentials?["ProcessID"]?.uint32.flatMap(Int32.init(exactly:)), pid > 0
      else {
        let reason = "the bus knows no process for it; a caller must stay connected until the reply"
        return results.post((caller, .unknown(reason: reason)))
      }
      let handle = credentials?["ProcessFD"]?.descriptor
      // Its root may be a file system that hangs.
      worker.run { [results] in results.post((caller, Confinement(of: pid, handle: handle))) }
    }
  }

  private func finish(_ caller: BusName, _ confinement: Confinement) {
    guard let lookup = lookups.removeValue(forKey: caller) else { return }
    waitingCount -= lookup.waiting.count
    if let reason = confinement.reasonUnidentified {
      Log.warning("denying \(caller), which cannot be identified: \(reason)")
    }
    remember(caller, confinement)
    for body in lookup.waiting { body(confinement) }
  }

  private func remember(_ caller: BusName, _ confinement: Confinement) {
    recent[caller] = confinement
    if recent.count > Self.generationSize {
      older = recent
      recent = [:]
    }
  }
}

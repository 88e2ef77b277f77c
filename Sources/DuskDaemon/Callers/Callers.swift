import DBus
import Linux

/// Finds out whether a caller is sandboxed, once for each connection, and keeps each caller's calls
/// in order meanwhile.
final class Callers {
  private static let waitingLimit = 16_384
  /// Watching for callers to leave would wake us for every connection on the bus. Unique names
  /// are never reused, so it is enough to forget those that have not called for a while.
  private static let generationSize = 512

  private let examiner: ProcessExaminer<Confinement>
  private var recent: [BusName: Confinement] = [:]
  private var older: [BusName: Confinement] = [:]
  private var waiting: [BusName: [(call: Invocation, body: (Confinement) -> Void)]] = [:]
  private var waitingCount = 0

  init(on connection: Connection) throws(SystemError) {
    examiner = try ProcessExaminer(on: connection)
  }

  var isIdle: Bool { waiting.isEmpty }

  func identify(_ call: Invocation, then body: @escaping (Confinement) -> Void) {
    let caller = call.sender
    if let known = recent[caller] ?? older[caller] {
      remember(caller, known)
      return body(known)
    }
    guard waitingCount < Self.waitingLimit else { return call.fail(.tooManyLookups) }
    if waiting[caller] == nil {
      examiner.examine(
        .connection(caller), by: { Confinement(of: $0, handle: $1) },
        completion: { [unowned self] in finish(caller, $0) })
    }
    waiting[caller, default: []].append((call, body))
    waitingCount += 1
  }

  /// A method that no sandbox may call.
  func unconfinedMethod(
    _ name: MemberName, in arguments: Interface.Arguments = [:], out: Interface.Arguments = [:],
    handler: @escaping (Invocation, [Value]) -> Void
  ) -> Interface.Method {
    .init(name, in: arguments, out: out) { [self] call, values in
      identify(call) { caller in
        if let denial = caller.denial(for: nil) { call.fail(denial) } else { handler(call, values) }
      }
    }
  }

  /// For a call that anyone may make. It can only wait behind the same caller's own write.
  func inOrder(_ call: Invocation, _ body: @escaping () -> Void) {
    if waiting[call.sender] == nil { body() } else { identify(call) { _ in body() } }
  }

  private func finish(
    _ caller: BusName, _ result: Result<Confinement, ProcessExaminer<Confinement>.Failure>
  ) {
    let calls = waiting.removeValue(forKey: caller) ?? []
    waitingCount -= calls.count
    let confinement: Confinement
    switch result {
    case .success(let found):
      confinement = found
      remember(caller, found)
    case .failure(.tooMany):
      for (call, _) in calls { call.fail(.tooManyLookups) }
      return
    case .failure(let failure):
      confinement = .unknown(reason: failure.rawValue)
    }
    if let reason = confinement.reasonUnidentified {
      Log.warning("denying \(caller), which cannot be identified: \(reason)")
    }
    for (_, body) in calls { body(confinement) }
  }

  private func remember(_ caller: BusName, _ confinement: Confinement) {
    recent[caller] = confinement
    if recent.count > Self.generationSize {
      older = recent
      recent = [:]
    }
  }
}

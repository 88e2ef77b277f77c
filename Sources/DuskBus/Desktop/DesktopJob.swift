import Glibc
import Linux

/// Work on the desktop, which a process of `duskd-desktop` does and then ends. Only that links the
/// desktop's libraries, and each gets the desktop's present variables.
package struct DesktopJob<Question: Transferable, Answer: Transferable>: Sendable {
  /// An answer, or why the job could not be done. A worker that gives neither has failed.
  package struct Reply: Transferable {
    package var answer: Answer?
    package var refusal: String?

    package init() {}

    package mutating func transfer(_ wire: inout Wire) {
      answer.transfer(&wire)
      refusal.transfer(&wire)
    }
  }

  /// The worker's one argument. It has the version, since an upgrade replaces a running daemon's.
  package let name: String
  private let patience: Duration

  init(_ name: String, patience: Duration = .seconds(5)) {
    (self.name, self.patience) = ("\(name)-\(privateVersion)", patience)
  }

  /// `completion` runs once, and never before this returns. `more` becomes descriptor 4, for what the
  /// job has to know while it runs. The worker is ended if the result is released.
  package func start(
    _ question: Question, in environment: Environment, on loop: EventLoop,
    under prefix: [String] = [],
    more: Descriptor? = nil, completion: @escaping (Result<Answer, InputError>) -> Void
  ) -> Subscription {
    let program = Process.executable.parentPath + "/duskd-desktop"
    var (worker, deadline, hangUp): (Process?, EventLoop.Timer?, EventLoop.Watch?)
    func finish(_ result: Result<Answer, InputError>) {
      guard deadline != nil else { return }
      deadline = nil
      completion(result)
    }
    func fail(_ cause: String) { finish(.failure(InputError("\(program) \(cause)"))) }
    do {
      let (input, output) = (try Descriptor.scratchFile(), try Descriptor.scratchFile())
      try input.write(Wire.bytes(of: question))
      func takeReply() {
        guard hangUp.take() != nil else { return }
        let reply: Reply = Wire.value(in: (try? output.read(limit: 4 << 20)) ?? [])
        if let refusal = reply.refusal { finish(.failure(InputError(refusal))) }
        if let answer = reply.answer { finish(.success(answer)) }
      }
      // Its end can come much later, as each of its threads waits its turn on a repainting desktop.
      let (ours, theirs) = try Socket.pair()
      hangUp = loop.watch(ours.descriptor.number, for: .hangUp) { _ in
        withExtendedLifetime(ours, takeReply)
      }
      worker = try Process(
        prefix + [program, name], environment: environment,
        descriptors: [input, theirs.descriptor, .standardError(), output, more ?? .null()], on: loop
      ) { status in
        // Kept until now, so that it is reaped.
        worker = nil
        takeReply()
        fail("\(status)")
      }
      deadline = loop.after(patience) { [patience] in
        worker?.signalGroup(SIGKILL)
        fail("was ended after \(patience.components.seconds) s")
      }
    } catch {
      deadline = loop.after(.zero) { finish(.failure(InputError("\(error)"))) }
    }
    return Subscription {
      if deadline != nil { worker?.signalGroup(SIGKILL) }
      deadline = nil
    }
  }

  /// It waits, so it is for commands only.
  package func run(_ question: Question, in environment: Environment, under prefix: [String] = [])
    throws(InputError) -> Answer
  {
    let loop = EventLoop()
    var result: Result<Answer, InputError>?
    let worker = start(question, in: environment, on: loop, under: prefix) { result = $0 }
    // It answers before it ends, and only this loop can reap it.
    defer {
      withExtendedLifetime(worker) { _ = loop.run(atMost: patience) { loop.interests.isEmpty } }
    }
    while true {
      if let result { return try result.get() }
      loop.runOnce()
    }
  }
}

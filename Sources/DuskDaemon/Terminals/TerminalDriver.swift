import DuskApps
import DuskCore
import DuskFiles
import DuskTerminals
import Linux

/// Decides when the terminals are swept, which is done off the loop. While none is pinned or
/// following, it has no descriptor and no timer.
final class TerminalDriver {
  private enum Phase {
    case resting
    case sweeping(isAnotherDue: Bool)
    case pausing(EventLoop.Timer, until: Duration)
  }

  private static let pauses = Duration.milliseconds(4)...Duration.seconds(1)
  /// How long a new pty is looked at again, until its program has started.
  private static let newPtyTime = Duration.seconds(3)
  /// Ptys that come within this time are one burst.
  private static let burstTime = Duration.milliseconds(100)
  private static let reportPatience = Duration.milliseconds(400)

  private(set) var state = TerminalState()

  private let context: Context
  private let background: Background
  private var phase = Phase.resting
  /// As the overrides and the configuration have it, whether or not terminals are off.
  private var asked: TerminalWishes?
  private var renewing: Set<AppID> = []
  private var lastWish = Duration.zero
  private var lastPty = Duration.zero
  private var pause = pauses.lowerBound
  private var newPtys: EventLoop.Watch?
  private var stalled: [String: (write: PtyWrite, watches: [EventLoop.Watch])] = [:]
  private var awaitingState: [(TerminalState) -> Void] = []

  init(_ context: Context) throws(SystemError) {
    self.context = context
    background = try Background(on: context.loop)
  }

  /// A sequence that is cut off would swallow a program's output.
  var canStop: Bool {
    if case .sweeping = phase { false } else { !stalled.values.contains { $0.write.isHalfDone } }
  }

  func update(_ layers: Layers, _ settings: TerminalSettings) {
    let new = TerminalWishes(layers, settings)
    guard new != asked else { return }
    asked = new
    reconsider()
  }

  /// The app has been set to what it had. If it is a terminal, a program may have reset its colours.
  func renew(_ app: AppID) {
    guard KnownTerminal.has(app) else { return }
    renewing.insert(app)
    reconsider()
  }

  /// `duskctl enable` or `disable` has been run.
  func reconsider() {
    guard let asked else { return }
    let hadWishes = !state.wishes.isEmpty
    state.isOff = Enablement(context.folders) == .disabled
    state.wishes = state.isOff ? TerminalWishes() : asked
    watchForNewPtys()
    guard hadWishes || !state.wishes.isEmpty || Files.exists(TerminalRecord.path(context.folders))
    else {
      return
    }
    lastWish = EventLoop.now
    pause = Self.pauses.lowerBound
    if case .sweeping = phase { phase = .sweeping(isAnotherDue: true) } else { sweep() }
  }

  /// `completion` runs once the last change has been made, or has had its chance.
  func whenSettled(_ completion: @escaping (TerminalState) -> Void) {
    // A terminal's settings may have changed since the last sweep.
    if case .resting = phase { reconsider() }
    if case .resting = phase { return completion(state) }
    guard EventLoop.now - lastWish < Self.reportPatience else { return completion(state) }
    awaitingState.append(completion)
  }

  private func watchForNewPtys() {
    guard !state.wishes.isEmpty else {
      newPtys = nil
      return
    }
    guard newPtys == nil else { return }
    do {
      let events = try Inotify()
      try events.add("/dev/pts", mask: Inotify.newEntry)
      newPtys = context.loop.watch(events.descriptor.number) { [unowned self] _ in
        _ = events.takeEvents()
        if EventLoop.now - lastPty > Self.burstTime { pause = Self.pauses.lowerBound }
        lastPty = EventLoop.now
        sweepSoon()
      }
    } catch {
      Log.warning("\(error), so new terminals will have their own colours")
    }
  }

  /// Not at once, so that a program which makes ptys by the thousand causes few sweeps.
  private func sweepSoon() {
    switch phase {
    case .sweeping:
      phase = .sweeping(isAnotherDue: true)
    case .pausing(_, let end) where end <= EventLoop.now + pause:
      break
    case .resting, .pausing:
      phase = .pausing(
        context.loop.after(pause) { [unowned self] in sweep() }, until: EventLoop.now + pause)
      pause = min(pause * 2, Self.pauses.upperBound)
    }
  }

  private func sweep() {
    phase = .sweeping(isAnotherDue: false)
    stalled = stalled.filter { $0.value.write.isHalfDone }
    let (environment, wishes) = (context.environment, state.wishes)
    background.run { [skipped = Set(stalled.keys), renewing] in
      Result {
        try TerminalSweep.run(wishes, skipping: skipped, renewing: renewing, in: environment)
      }
    } then: { [unowned self] in
      swept($0)
    }
    renewing = []
  }

  private func swept(_ result: Result<TerminalSweep.Outcome, any Error>) {
    let isAnotherDue = if case .sweeping(true) = phase { true } else { false }
    phase = .resting
    var isUnfinished = false
    switch result {
    case .success(let outcome):
      (state.obstacles, state.failure) = (outcome.obstacles, nil)
      outcome.stalled.forEach(awaitRoom)
      // The pty is there before its terminal holds it, so one more look is always due.
      let age = EventLoop.now - lastPty
      let mayBeStarting =
        outcome.mayBeStarting && EventLoop.now - max(lastPty, lastWish) < Self.newPtyTime
      isUnfinished = outcome.isUnfinished || mayBeStarting || age < Self.pauses.lowerBound * 2
      background.run({ withExtendedLifetime(outcome) { Process.releaseFreeMemory() } }, then: {})
    case .failure(let error):
      if "\(error)" != state.failure { Log.warning("the terminals are left as they are: \(error)") }
      state.failure = "\(error)"
    }
    if isAnotherDue || isUnfinished { sweepSoon() }
    guard !isAnotherDue && !isUnfinished || EventLoop.now - lastWish > Self.reportPatience else {
      return
    }
    let completions = awaitingState
    awaitingState = []
    for completion in completions { completion(state) }
  }

  private func awaitRoom(for write: PtyWrite) {
    let watch = context.loop.watch(write.descriptor.number, for: .writable) {
      [unowned self, key = write.key] _ in
      if stalled[key]?.write.isHalfDone == true { stalled[key]?.write.proceed() }
      guard stalled[key]?.write.isHalfDone != true else { return }
      stalled[key] = nil
      sweepSoon()
    }
    // While we hold the pty open, its terminal cannot tell that the program has ended.
    guard let program = try? Process.handle(for: write.leader) else { return }
    let end = context.loop.watch(program.number) { [unowned self, key = write.key] _ in
      withExtendedLifetime(program) { stalled[key] = nil }
    }
    stalled[write.key] = (write, [watch, end])
  }
}

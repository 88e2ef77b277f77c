/// Keeps the desktop's own light and dark setting in step with the session, and tells the user's
/// changes of it from those that duskd or a hook has made. It does no I/O.
///
/// Signals carry no origin, and come two or three to a change. So values are reduced to their side,
/// one write is in flight at a time, and nothing is judged until its echoes have settled. They also
/// lag, so a write starts from a fresh reading, or it could destroy a setting that was never seen.
package struct DesktopSync: Sendable {
  /// What has to outlive the daemon.
  package struct Memory: Equatable, Sendable {
    /// The user's last choice.
    package var system: SystemScheme
    /// The side that the desktop is on, by all the changes accounted for.
    package var side: Scheme
    /// Whether a write of ours took it from the user's side, so that we have to put it back.
    package var owesRestore = false
    /// The side that a write is taking it to.
    package var target: Scheme?

    package init(system: SystemScheme) {
      self.system = system
      side = system.side
    }

    package var isDisplaced: Bool { side != system.side }
  }

  package enum Event: Equatable, Sendable {
    case read(SystemScheme)
    /// `isChosen`: an override or the schedule decides it.
    case session(Scheme, isChosen: Bool)
    case portalLeft
    case drives(Bool)
    /// The user has asked again, so a write that failed is worth another try.
    case askedAgain
    /// Something else switches the desktop now, so there is nothing to put back.
    case handedOver
    case writeEnded(succeeded: Bool)
    case timerRang
    /// A hook may set the desktop to the scheme that it is run for.
    case hookStarted(Scheme)
    /// No hook is due, and the last one's echoes have had time to come. It follows each `session`.
    case hooksSettled
  }

  package enum Action: Equatable, Sendable {
    /// The next `read` must be of the desktop as it is from now on.
    case readAgain
    case write(Scheme)
    /// Write exactly what the user had.
    case restore(SystemScheme)
    /// It replaces any that is running.
    case startTimer(Duration)
    /// The user has flipped the desktop's switch, which ends the session's override.
    case userChose(Scheme)
    case writeHadNoEffect
  }

  private enum Write: Equatable {
    case running
    case succeeded
    case failed
    /// By the last daemon, to whatever end.
    case inherited
  }

  /// How long the signals have to be quiet.
  package static let settlingTime = Duration.milliseconds(250)
  private static let portalPatience = Duration.seconds(5)

  /// Nil until something is known of the desktop.
  package private(set) var memory: Memory?
  private var shown: SystemScheme?
  private var session: (scheme: Scheme, isChosen: Bool)?
  private var drives = false
  private var write: Write?
  /// Whether a write waits for the answer to `readAgain`.
  private var isReadingAgain = false
  private var hasEchoed = false
  /// Not tried again until the user wants something else.
  private var failedTarget: Scheme?
  /// Whether the session changed after the desktop last did.
  private var isSessionNewer = false
  private var areHooksDue = false
  private var hookSchemes: Set<Scheme> = []

  package init(_ memory: Memory?) {
    self.memory = memory
    if memory?.target != nil { write = .inherited }
  }

  package var isWriting: Bool { write != nil && shown != nil }
  package var isAtRest: Bool { !isWriting && !isReadingAgain }

  package mutating func handle(_ event: Event) -> [Action] {
    switch event {
    case .read(let value):
      // A flip that we hear of now is newer than the session's last change, unless it only shows
      // because we asked again: the user then made it earlier, and its signal was late.
      if value.side != shown?.side, !isReadingAgain { isSessionNewer = false }
      shown = value
      memory = memory ?? Memory(system: value)
      if value.side == memory?.target { hasEchoed = true }
      if write != nil, write != .running { return [settlingTimer] }
      return endReading()
    case .session(let scheme, let isChosen):
      guard session.map({ $0 != (scheme, isChosen) }) ?? true else { return [] }
      session = (scheme, isChosen)
      isSessionNewer = true
      areHooksDue = true
      failedTarget = nil
    case .portalLeft:
      defer { shown = nil }
      return isReadingAgain ? endReading() : []
    case .askedAgain:
      failedTarget = nil
    case .handedOver:
      if write == nil, let shown { memory = Memory(system: shown) }
    case .drives(let new):
      if new != drives { failedTarget = nil }
      drives = new
    case .writeEnded(let succeeded):
      write = succeeded ? .succeeded : .failed
      return [settlingTimer]
    case .timerRang where isReadingAgain:
      return endReading()
    case .timerRang:
      // While the command runs, this is the timer of a reading that has come.
      if write != .running { return finishWrite() + advance() }
    case .hookStarted(let scheme):
      hookSchemes.insert(scheme)
    case .hooksSettled:
      areHooksDue = false
      hookSchemes = []
    }
    return advance()
  }

  private var settlingTimer: Action {
    .startTimer(hasEchoed || write == .failed ? Self.settlingTime : Self.portalPatience)
  }

  private mutating func finishWrite() -> [Action] {
    guard let target = memory?.target, let outcome = write else { return [] }
    write = nil
    // A portal that is down or slow may yet echo it, and that must not pass for the user's flip.
    if hasEchoed || outcome != .succeeded { memory?.target = nil }
    if hasEchoed {
      memory?.side = target
    } else if outcome != .inherited {
      failedTarget = target
    }
    return !hasEchoed && outcome == .succeeded ? [.writeHadNoEffect] : []
  }

  /// The reading has come, or there is none to be had.
  private mutating func endReading() -> [Action] {
    isReadingAgain = false
    return advance(readingFirst: false)
  }

  private mutating func advance(readingFirst: Bool = true) -> [Action] {
    guard write == nil, !isReadingAgain, let shown, var memory else { return [] }
    defer { self.memory = memory }
    if shown.side == memory.target {
      memory.side = shown.side
      memory.target = nil
      failedTarget = nil
    }
    if shown.side != memory.side, hookSchemes.contains(shown.side) {
      // Otherwise it is a slow hook's, which the next will put right, or else the user's.
      guard shown.side == session?.scheme else { return [] }
      memory.side = shown.side
      // The hook has only been quicker than our own write.
      if drives { memory.owesRestore = true }
    }
    let isUsersFlip = shown.side != memory.side
    // A hook has moved the desktop, and none has moved it back.
    let isLeftBehind = !drives && !memory.owesRestore && !areHooksDue && session?.isChosen == false
    if isUsersFlip || isLeftBehind || !memory.isDisplaced && memory.target == nil {
      memory = Memory(system: shown)
    }
    if isUsersFlip, drives, !isSessionNewer {
      // The session is about to change, and is not acted on until it has.
      session = nil
      return [.userChose(shown.side)]
    }

    guard let session, drives || memory.owesRestore else { return [] }
    let target = drives && session.isChosen ? session.scheme : memory.system.side
    guard target != memory.side, target != failedTarget else { return [] }
    if readingFirst {
      isReadingAgain = true
      return [.readAgain, .startTimer(Self.portalPatience)]
    }
    memory.target = target
    memory.owesRestore = true
    write = .running
    hasEchoed = false
    return [target == memory.system.side ? .restore(memory.system) : .write(target)]
  }
}

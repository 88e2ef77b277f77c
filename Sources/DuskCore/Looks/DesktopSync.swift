import Linux

/// Decides when the desktop's settings are read and switched, and what follows for the session. One
/// job runs at a time. The portal's signals are only a reason to look, since they lag, repeat, and
/// do not say who made a change. It does no I/O.
package struct DesktopSync: Sendable {
  package struct Job: Equatable, Sendable {
    package enum Kind: String, CaseIterable, Transferable {
      /// Looks for a flip. Other changes may be the first steps of one, so they are not recorded.
      case glance
      case review
      case change
    }

    package static let undo = Job(kind: .change, drives: false, side: nil, yieldsToFlip: false)

    package var kind: Kind
    package var drives: Bool
    /// Nil asks for the user's own look.
    package var side: Scheme?
    /// Whether a flip that this job finds wins. It does not if the session's choice is newer.
    package var yieldsToFlip: Bool
    /// Whether to tell running apps of the last change once more.
    package var repeatsNews = false
  }

  package struct Outcome: Equatable, Transferable {
    /// The user's own setting. Nil if it could not be read.
    package var system: SystemScheme?
    package var news = Ledger.News()
    package var isInCharge = false
    package var switchesByItself = false
    /// An app that was just starting may have read the old colours, and missed the news of ours.
    package var mayHaveBeenMissed = false
    /// The desktop had not come to rest after our writes.
    package var awaitsEchoes = false
    /// One sentence each.
    package var failures: [String] = []

    package init() {}

    package mutating func transfer(_ wire: inout Wire) {
      system.transfer(&wire)
      news.flip.transfer(&wire)
      news.hasUsersChanges.transfer(&wire)
      news.needsRepair.transfer(&wire)
      isInCharge.transfer(&wire)
      switchesByItself.transfer(&wire)
      mayHaveBeenMissed.transfer(&wire)
      awaitsEchoes.transfer(&wire)
      failures.transfer(&wire)
    }
  }

  package enum Event: Equatable, Sendable {
    case portalGave(SystemScheme)
    /// Some setting of the desktop has changed.
    case desktopChanged
    /// The scheme, if an override or the schedule decides it.
    case session(chosen: Scheme?)
    case drives(Bool)
    /// The configuration or the desktop has changed, or the user has asked again.
    case reconsider
    case finished(Outcome)
    case timerRang
    /// A hook may set the desktop to the scheme that it is run for.
    case hookStarted(Scheme)
    /// No hook is due, and the last one's writes have had time to show. It follows each `session`.
    case hooksSettled
  }

  package enum Action: Equatable, Sendable {
    case start(Job)
    /// It replaces any that is running.
    case startTimer(Duration)
    /// The user's own setting. A flip of theirs also ends the session's override.
    case system(SystemScheme, flip: Scheme?)
  }

  private enum Phase: Equatable {
    /// duskd neither drives the desktop nor owes it anything, so the portal has the user's setting,
    /// unless a hook has moved it.
    case watching(isMovedByHook: Bool)
    case resting
    /// Once the desktop has been quiet, the user's changes are recorded, and ours announced again.
    case awaitingQuiet
    /// `endsHooks`: once it has ended, it has seen all that the hooks did.
    case working(Job, endsHooks: Bool, next: Job.Kind?)
  }

  /// What the session asks of the desktop: a side, or nil for the user's own look.
  private enum Wish: Equatable {
    /// At start-up, and until the session has followed a flip. Nothing is written meanwhile.
    case unknown
    /// A flip that a job finds is newer, and wins.
    case standing(Scheme?)
    /// No job has begun on it, so it is newer than any flip that has yet to be found.
    case fresh(Scheme?)

    var side: Scheme? {
      switch self {
      case .unknown: nil
      case .standing(let side), .fresh(let side): side
      }
    }

    var isFresh: Bool { self == .fresh(side) }
  }

  /// What follows a job.
  private enum Sequel {
    /// The session does so, and then says what to do with the other roles.
    case followFlip(Scheme)
    case job(Job.Kind)
    case watch, awaitQuiet, rest
  }

  private static let quietTime = Duration.seconds(2)

  /// The schemes for which hooks have run whose writes may not have been seen.
  package private(set) var hookSides: Set<Scheme> = []
  private var areHooksSettled = false
  private var phase: Phase
  private var wish = Wish.unknown
  private var system: SystemScheme
  private var portal: SystemScheme?
  private var drives = false
  private var isRepeatDue = false

  /// `mayOwe`: there is a ledger. The other two are as the last daemon left them.
  package init(system: SystemScheme, isMovedByHook: Bool, mayOwe: Bool) {
    self.system = system
    phase = mayOwe ? .resting : .watching(isMovedByHook: isMovedByHook)
  }

  package var isWorking: Bool { if case .working = phase { true } else { false } }
  package var isChanging: Bool {
    if case .working(let job, _, _) = phase { job.kind == .change } else { false }
  }
  package var isMovedByHook: Bool { phase == .watching(isMovedByHook: true) }

  package mutating func handle(_ event: Event) -> [Action] {
    switch event {
    case .portalGave(let value):
      portal = value
      return request(.glance)
    case .desktopChanged:
      return request(.glance)
    case .session(let chosen):
      areHooksSettled = false
      guard wish == .unknown || wish.side != chosen else { return [] }
      // What the daemon starts with is older than a flip that was made while it was away.
      wish = wish == .unknown ? .standing(chosen) : .fresh(chosen)
      return request(.change)
    case .drives(let new):
      guard new != drives else { return [] }
      drives = new
      return request(.change)
    case .reconsider:
      return request(.change)
    case .finished(let outcome):
      return finished(outcome)
    case .timerRang:
      guard phase == .awaitingQuiet else { return [] }
      defer { isRepeatDue = false }
      return request(.review, repeatingNews: isRepeatDue)
    case .hookStarted(let scheme):
      hookSides.insert(scheme)
      areHooksSettled = false
      return []
    case .hooksSettled:
      areHooksSettled = true
      if case .watching = phase { hookSides = [] }
      return hookSides.isEmpty ? believePortal() : request(.review)
    }
  }

  private mutating func request(_ kind: Job.Kind, repeatingNews: Bool = false) -> [Action] {
    switch phase {
    case .watching where !drives:
      return believePortal()
    case .working(let job, let endsHooks, let next):
      let wider = Job.Kind.allCases.last { $0 == kind || $0 == next }
      phase = .working(job, endsHooks: endsHooks, next: wider)
      return []
    case .watching, .resting, .awaitingQuiet:
      let job = Job(
        kind: wish == .unknown ? .glance : kind, drives: drives, side: drives ? wish.side : nil,
        yieldsToFlip: !wish.isFresh, repeatsNews: repeatingNews)
      if wish.isFresh { wish = .standing(wish.side) }
      phase = .working(job, endsHooks: areHooksSettled && job.kind != .glance, next: nil)
      return [.start(job)]
    }
  }

  private mutating func finished(_ outcome: Outcome) -> [Action] {
    guard case .working(let job, let endsHooks, let next) = phase else { return [] }
    if endsHooks, areHooksSettled { hookSides = [] }
    isRepeatDue = isRepeatDue || outcome.mayHaveBeenMissed
    phase = .resting
    let former = system
    system = outcome.system ?? system
    let report: [Action] = system == former ? [] : [.system(system, flip: nil)]

    switch sequel(to: job, outcome, requested: next) {
    case .followFlip(let side):
      wish = .unknown
      return [.system(system, flip: side)]
    case .job(let kind):
      return report + request(kind)
    case .watch:
      phase = .watching(isMovedByHook: false)
      // After a write, the portal may not have caught up.
      portal = outcome.system ?? portal
      return report + believePortal()
    case .awaitQuiet:
      phase = .awaitingQuiet
      return report + [.startTimer(Self.quietTime)]
    case .rest:
      return report
    }
  }

  private func sequel(to job: Job, _ outcome: Outcome, requested: Job.Kind?) -> Sequel {
    let news = outcome.news
    if let side = news.flip, job.yieldsToFlip, !wish.isFresh, drives { return .followFlip(side) }
    // A flip that has lost is turned back.
    if news.needsRepair || news.flip != nil, outcome.isInCharge, wish != .unknown {
      return .job(.change)
    }
    if let requested { return .job(requested) }
    guard outcome.isInCharge else { return .watch }
    let hasUnrecordedChanges = job.kind == .glance && news.hasUsersChanges
    return hasUnrecordedChanges || isRepeatDue || outcome.awaitsEchoes ? .awaitQuiet : .rest
  }

  private mutating func believePortal() -> [Action] {
    guard case .watching(let wasMoved) = phase, let portal else { return [] }
    // Where no hook has moved it back, the desktop's setting is the user's from now on.
    let hooksEndedWithoutOverride = areHooksSettled && wish != .unknown && wish.side == nil
    let isMoved =
      portal.side != system.side && (wasMoved || hookSides.contains(portal.side))
      && !hooksEndedWithoutOverride
    phase = .watching(isMovedByHook: isMoved)
    guard !isMoved, portal != system else { return [] }
    system = portal
    return [.system(portal, flip: nil)]
  }
}

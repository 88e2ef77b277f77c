/// Decides when the desktop's settings are read and switched, and what follows for the session. One
/// job runs at a time. The portal's signals are only a reason to look, since they lag, repeat, and
/// do not say who made a change. It does no I/O.
package struct DesktopSync: Sendable {
  package struct Job: Equatable, Sendable {
    package enum Kind: Int, Sendable {
      /// Looks for a flip. Other changes may be the first steps of one, so they are not recorded.
      case glance
      case review
      case change
    }

    package var kind: Kind
    package var drives: Bool
    /// Nil asks for the user's own look.
    package var side: Scheme?
    /// Whether a flip that this job finds wins. It does not if the session's choice is newer.
    package var yieldsToFlip: Bool
    /// Whether to tell running apps of the last change once more.
    package var repeatsNews = false

    package init(_ kind: Kind, drives: Bool, side: Scheme?, yieldsToFlip: Bool) {
      self.kind = kind
      self.drives = drives
      self.side = side
      self.yieldsToFlip = yieldsToFlip
    }
  }

  package struct Outcome: Equatable, Sendable {
    /// The user's own setting. Nil if it could not be read.
    package var system: SystemScheme?
    package var news = Ledger.News()
    package var isInCharge = false
    /// An app that was just starting may have read the old colours, and missed the news of ours.
    package var mayHaveBeenMissed = false

    package init() {}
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

  private enum Hooks: Equatable { case due, settled }

  private static let quietTime = Duration.seconds(2)

  /// The schemes for which hooks have run whose writes may not have been seen.
  package private(set) var hookSides: Set<Scheme> = []
  private var phase: Phase
  private var system: SystemScheme
  private var portal: SystemScheme?
  private var drives = false
  /// Nil while it is not known: at start-up, and until it has followed a flip.
  private var session: Scheme??
  private var isSessionNew = false
  private var isRepeatDue = false
  private var hooks = Hooks.due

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
      hooks = .due
      guard session != .some(chosen) else { return [] }
      // What the daemon starts with is older than a flip that was made while it was away.
      isSessionNew = session != nil
      session = .some(chosen)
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
      hooks = .due
      return []
    case .hooksSettled:
      hooks = .settled
      if case .watching = phase { hookSides = [] }
      return hookSides.isEmpty ? believePortal() : request(.review)
    }
  }

  private mutating func request(_ kind: Job.Kind, repeatingNews: Bool = false) -> [Action] {
    switch phase {
    case .watching where !drives:
      return believePortal()
    case .working(let job, let endsHooks, let next):
      let wider = kind.rawValue > next?.rawValue ?? -1 ? kind : next
      phase = .working(job, endsHooks: endsHooks, next: wider)
      return []
    case .watching, .resting, .awaitingQuiet:
      // Until the session is known, nothing is written.
      var job = Job(
        session == nil ? .glance : kind, drives: drives, side: drives ? session ?? nil : nil,
        yieldsToFlip: !isSessionNew)
      job.repeatsNews = repeatingNews
      isSessionNew = false
      phase = .working(job, endsHooks: hooks == .settled && job.kind != .glance, next: nil)
      return [.start(job)]
    }
  }

  private mutating func finished(_ outcome: Outcome) -> [Action] {
    guard case .working(let job, let endsHooks, var next) = phase else { return [] }
    if endsHooks, hooks == .settled { hookSides = [] }
    isRepeatDue = isRepeatDue || outcome.mayHaveBeenMissed
    let flip = job.yieldsToFlip && !isSessionNew && drives ? outcome.news.flip : nil
    var actions: [Action] = []
    if let found = outcome.system, found != system || flip != nil {
      system = found
      actions = [.system(found, flip: flip)]
    }
    if flip != nil {
      // The session is about to follow the flip, and then says what to do with the other roles.
      session = nil
      phase = .resting
      return actions
    }
    let isLeftTurned =
      outcome.news.wasTurnedForUs && job.kind != .change || outcome.news.flip != nil
    if isLeftTurned, outcome.isInCharge, session != nil { next = .change }
    phase = .resting
    if let next { return actions + request(next) }
    if !outcome.isInCharge {
      phase = .watching(isMovedByHook: false)
      // After a write, the portal may not have caught up.
      if outcome.system == nil { actions += believePortal() } else { portal = outcome.system }
    } else if isRepeatDue || job.kind == .glance && outcome.news.hasUsersChanges {
      phase = .awaitingQuiet
      actions.append(.startTimer(Self.quietTime))
    }
    return actions
  }

  private mutating func believePortal() -> [Action] {
    guard case .watching(let wasMoved) = phase, let portal else { return [] }
    // Where no hook has moved it back, the desktop's setting is the user's from now on.
    let hooksEndedWithoutOverride = hooks == .settled && session == .some(nil)
    let isMoved =
      portal.side != system.side && (wasMoved || hookSides.contains(portal.side))
      && !hooksEndedWithoutOverride
    phase = .watching(isMovedByHook: isMoved)
    guard !isMoved, portal != system else { return [] }
    system = portal
    return [.system(portal, flip: nil)]
  }
}

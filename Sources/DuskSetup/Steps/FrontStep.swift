import DBus
import DuskBus
import DuskFiles
import Linux

/// Puts the front between the portal and the bus, at each login and in this one.
struct FrontStep: SetupStep {
  let setup: Setup
  private var places: FrontFiles { FrontFiles(setup.places.ofServices.folders) }

  var hasFiles: Bool { !places.present.isEmpty }

  func apply(with files: UserFiles) -> [SetupFact] {
    let refusals = write(with: files)
    guard refusals.isEmpty, let session = setup.session else { return refusals }
    do {
      try session.rereadFiles()
      // `portal enable` alone has never needed the daemon.
      if setup.restart != .never || session.bus.frontState() != .absent {
        _ = try session.bus.state(of: nil)
        try session.bus.ask(.setFrontActive(true))
      }
      return try start(in: session)
    } catch {
      return [SetupFact(error)]
    }
  }

  func check() -> [SetupFact] {
    let path = setup.isForSystemd ? places.dropIn : places.service
    guard FrontFiles.startsFront(path) else { return [.lacking(path)] }
    let lacking = OwnLines(path: FrontFiles.script(beside: path), marks: [])
      .lacks("duskctl=" + setup.duskctl.shellQuoted)
    guard lacking.isEmpty, let session = setup.session, session.portal.isRunning else {
      return lacking
    }
    // At login, a front waits a moment for the daemon.
    switch session.bus.awaitFront(atMost: .seconds(2)) {
    case .inUse: return [.frontInUse]
    case .standingDown: return [.frontStandsDown]
    // The doctor has more to say of that.
    case .silent: return []
    case .absent:
      let portal = session.portal
      return [
        .portalLacksFront(remedy: portal.obstacleToRestart == nil ? nil : portal.remedyByHand)
      ]
    }
  }

  func undo(with files: UserFiles) -> [SetupFact] {
    let facts = setup.places.all.map { FrontFiles($0.folders) }.flatMap { [$0.dropIn, $0.service] }
      .flatMap { path in
        let left = OwnLines(path: path, marks: [FrontFiles.scriptName]).withdraw(with: files)
        // Without its script, a service file would start no portal.
        guard left.isEmpty else { return left }
        return OwnLines(path: FrontFiles.script(beside: path), marks: [FrontTexts.command])
          .withdraw(with: files)
      }
    guard let session = setup.session else { return facts }
    do { return facts + (try stop(in: session)) } catch { return facts + [SetupFact(error)] }
  }

  private func write(with files: UserFiles) -> [SetupFact] {
    var facts: [SetupFact] = []
    let failures = attempt {
      let texts = FrontTexts(environment: setup.places.ofServices)
      for (path, text) in try texts.all(duskctl: setup.duskctl, forSystemd: setup.isForSystemd) {
        // The second is of no use without the first, so the user gets both.
        if case .needsEdit(let refused)? = facts.first, !UserFiles.holds(text, at: path) {
          facts.append(.needsEdit(ManualEdit(path, refused.cause, lines: text)))
        } else {
          facts += attempt { try files.create(path, text) }
        }
      }
    }
    return facts + failures
  }

  private func start(in session: RunningSession) throws -> [SetupFact] {
    let portal = session.portal
    let needsRestart = [.absent, .silent].contains(session.bus.frontState())
    if needsRestart {
      if setup.restart == .never { return [.portalLeftAlone(nil)] }
      if let obstacle = portal.obstacleToRestart {
        throw InputError(
          "the portal was left alone, since it would not come back: \(obstacle). To put duskd in "
            + "front of it, \(portal.remedyByHand)")
      }
      if setup.restart == .unlessInUse, let use = portal.use { return [.portalLeftAlone(use)] }
      let wasRunning = portal.isRunning
      try portal.restart(orStartIt: portal.canStart)
      guard portal.isRunning else { return [.frontAwaitsDesktop] }
      // One that was already on its way has started from the old files.
      if !wasRunning, session.bus.frontState() == .absent { try portal.restart(orStartIt: true) }
    }
    guard portal.awaitFront() else {
      throw InputError(
        "the portal runs, but not behind duskd. Another file may replace its command: see "
          + "'systemctl --user cat xdg-desktop-portal', and the portal's log")
    }
    return needsRestart ? [.restartedPortal] : []
  }

  /// Running apps get the portal's own values at once, whether or not it can be restarted.
  private func stop(in session: RunningSession) throws -> [SetupFact] {
    let portal = session.portal
    portal.awaitStartingFront()
    _ = session.bus.askIfRunning(.setFrontActive(false), timeout: Connection.defaultTimeout)
    try session.rereadFiles()
    guard session.bus.frontState() != .absent else { return [] }
    let mayRestart = setup.restart == .always || setup.restart == .unlessInUse && portal.use == nil
    guard mayRestart, portal.obstacleToRestart == nil else { return [.frontLeavesAtLogin] }
    try portal.restart(orStartIt: false)
    return [.restartedPortal]
  }
}

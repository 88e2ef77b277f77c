import DuskBus
import DuskCore
import DuskDesktop
import DuskFiles
import Harness
import Linux
import Testing

/// `X` and `X-dark` are partners, except where the name starts with `Solo`. `Any` suits both sides.
struct ModelThemes: ThemePairs {
  func isInstalled(_ name: String, _ role: Role) -> Bool { true }

  func side(of name: String, _ role: Role) -> Scheme? {
    name == "Any" ? nil : name.hasSuffix("-dark") ? .dark : .light
  }

  func partner(of name: String, _ role: Role, for wanted: Scheme) -> String? {
    if side(of: name, role) == wanted { return name }
    guard !name.hasPrefix("Solo"), name != "Any" else { return nil }
    return name.before(suffix: "-dark") ?? name + "-dark"
  }
}

/// A desktop with a switch, colours and a wallpaper, whose commands can lie or be cut off. It copies
/// the colours' name, may write an old value back late, and stops its slideshow for a new picture.
final class ModelDesktop: DesktopLook {
  enum Fate { case works, hasNoEffect, worksAndFails, fails, killedBefore, killedAfter, echoes }

  let facts = DesktopFacts.gnome
  let session = DesktopSession(Environment(["HOME": "/none"]))
  var steps = Role.allCases.map { [$0] }
  /// A key that is not set is not here.
  var keys: [Role: String] = [:]
  var hasSlideshow = false
  var copy: String?
  var fates: [Fate] = []
  var echoes: [(role: Role, value: String?)] = []
  /// Runs once, after the next step of writes and before that is read.
  var interruption: ((Role) -> Void)?
  var isKilled = false
  var writeCount = 0
  private var lastWritten: Role?

  var system: SystemScheme { keys[.scheme].flatMap(SystemScheme.init) ?? .noPreference }

  func read() throws -> Look {
    if let role = lastWritten.take() { interruption.take()?(role) }
    guard !isKilled else { throw InputError("killed") }
    var look = Look()
    for role in [Role.scheme, .colors, .wallpaper] {
      look[role] = RoleValue(
        name: keys[role] ?? "stock", keys: keys[role].map { ["key": $0] } ?? [:],
        scheme: role == .scheme ? system : nil)
    }
    look[.colors]?.copies["copy"] = copy
    look[.wallpaper]?.keys["slideshow"] = hasSlideshow ? "on" : nil
    return look
  }

  func awaitRest() -> Bool { echoes.isEmpty }

  func partner(of own: RoleValue, _ role: Role, for side: Scheme)
    -> String?
  {
    if role == .scheme { return own.scheme?.side == side ? nil : side.rawValue }
    return role == .colors ? ModelThemes().partner(of: own.name, role, for: side) : nil
  }

  func set(_ role: Role, to name: String, for side: Scheme) throws {
    try write(role, name, copy: name, hasSlideshow: false)
  }

  func restore(_ role: Role, to value: RoleValue) throws {
    try write(
      role, value.keys["key"], copy: value.copies["copy"] ?? value.keys["key"],
      hasSlideshow: value.keys["slideshow"] != nil)
  }

  func value(for system: SystemScheme, colors: String) -> RoleValue {
    RoleValue(name: system.rawValue, keys: ["key": system.rawValue], scheme: system)
  }

  func setAsUser(_ role: Role, to value: String?) {
    keys[role] = value
    echoes.removeAll { $0.role == role }
    if role == .colors { copy = value }
  }

  func echo() {
    let (role, value) = echoes.removeFirst()
    keys[role] = value
    if role == .colors { copy = value }
  }

  private func write(_ role: Role, _ value: String?, copy: String?, hasSlideshow: Bool) throws {
    guard !isKilled else { return }
    let fate = fates.popLast() ?? .works
    writeCount += 1
    if fate == .echoes, role != .wallpaper { echoes.append((role, keys[role])) }
    if [.works, .worksAndFails, .killedAfter, .echoes].contains(fate) {
      keys[role] = value
      if role == .colors { self.copy = copy }
      if role == .wallpaper { self.hasSlideshow = hasSlideshow }
    }
    isKilled = fate == .killedBefore || fate == .killedAfter
    if fate == .fails || fate == .worksAndFails { throw InputError("it failed") }
    lastWritten = role
  }
}

/// The real `DesktopSync`, `LookChange` and ledger between a modelled desktop and daemon. The portal's
/// signals come late, twice or not at all.
final class SyncWorld {
  let desktop = ModelDesktop()
  var layers = Layers()
  var drives = true
  /// Whether a hook sets the desktop's switch to the scheme that it is run for.
  var hasHook = false
  var configured: [Scheme: [Role: String]] = [:]
  var random: SeededGenerator
  private(set) var failures: [String] = []

  private var sync = DesktopSync(system: .noPreference, isMovedByHook: false, mayOwe: false)
  private var disk: [UInt8]?
  private var signals: [SystemScheme] = []
  private var job: DesktopSync.Job?
  private var outcome: DesktopSync.Outcome?
  private var isTimerSet = false
  private var hookDue: Scheme?
  private var hookRunning: Scheme?
  private var lastHookScheme: Scheme?
  private var areHooksSettled = false

  init(seed: UInt64) {
    random = SeededGenerator(seed: seed)
    if seed % 4 == 3 { desktop.steps = [Role.allCases] }
  }

  var scheme: Scheme { layers.state(of: nil).scheme }

  private var isAtRest: Bool {
    signals.isEmpty && job == nil && outcome == nil && !isTimerSet && areHooksSettled
      && desktop.echoes.isEmpty
  }

  func startDaemon() {
    desktop.isKilled = false
    (job, outcome, isTimerSet, signals) = (nil, nil, false, [])
    sync = DesktopSync(
      system: layers.system, isMovedByHook: sync.isMovedByHook, mayOwe: disk != nil)
    feed(.drives(drives))
    feed(.portalGave(desktop.system))
    // The daemon's start-up waits for this first job.
    while job != nil || outcome != nil { work() }
    announce()
  }

  func edit(_ edit: Overrides.Edit) {
    layers.overrides.apply(edit)
    announce()
  }

  /// By the user, or by a hook.
  func set(_ role: Role, to value: String?, isSignalled: Bool = true) {
    desktop.setAsUser(role, to: value)
    if isSignalled { signals += Array(repeating: desktop.system, count: random.pick([1, 3])) }
  }

  func announce() {
    let state = layers.state(of: nil)
    areHooksSettled = false
    hookDue = hasHook && state.scheme != lastHookScheme ? state.scheme : nil
    feed(.session(chosen: state.isLeftToSystem ? nil : state.scheme))
  }

  func step() {
    switch random.pick(Array(0..<6)) {
    case 0 where !signals.isEmpty:
      feed(.portalGave(signals.removeFirst()))
    case 1:
      work()
    case 2 where isTimerSet:
      isTimerSet = false
      feed(.timerRang)
    case 3 where hookRunning != nil:
      set(.scheme, to: hookRunning?.rawValue)
      hookRunning = nil
    case 3 where hookDue != nil:
      (hookRunning, lastHookScheme, hookDue) = (hookDue, hookDue, nil)
      feed(.hookStarted(hookRunning ?? .light))
    case 4 where hookDue == nil && hookRunning == nil && signals.isEmpty && !areHooksSettled:
      areHooksSettled = true
      feed(.hooksSettled)
    case 5 where !desktop.echoes.isEmpty && random.pick([true, false, false]):
      desktop.echo()
      signals.append(desktop.system)
    default:
      break
    }
  }

  func settle() {
    for _ in 0..<2000 where !isAtRest { step() }
    #expect(isAtRest)
  }

  /// As `duskctl disable` does it, with no daemon.
  func disable() {
    desktop.isKilled = false
    while !desktop.echoes.isEmpty { desktop.echo() }
    _ = run(.undo)
  }

  func feed(_ event: DesktopSync.Event) {
    for action in sync.handle(event) {
      switch action {
      case .start(let new):
        #expect(job == nil && outcome == nil, "one job at a time")
        job = new
      case .startTimer:
        isTimerSet = true
      case .system(let system, let flip):
        layers.system = system
        if let flip { layers.overrides.apply(.session(layers.override(afterFlipTo: flip, at: 0))) }
        announce()
      }
    }
  }

  private func work() {
    if let due = job {
      let before = desktop.keys
      (job, outcome) = (nil, run(due))
      // Our own writes may have no echo at all.
      if desktop.keys != before, random.pick([true, true, false]) { signals += [desktop.system] }
      if desktop.isKilled { startDaemon() }
    } else if let ended = outcome {
      outcome = nil
      feed(.finished(ended))
    }
  }

  private func run(_ job: DesktopSync.Job) -> DesktopSync.Outcome {
    var change = LookChange(
      on: desktop,
      stored: disk.flatMap { try? LedgerFormat.decode($0).0 }, pairs: ModelThemes()
    ) { [unowned self] in disk = LedgerFormat.encode($0) }
    change.configured = configured
    change.hookSides = { [sync] in sync.hookSides }
    try? change.run(job)
    if job.kind == .change { failures = change.failures }
    return change.outcome
  }
}

import DuskCore
import DuskStore
import Harness
import Testing

/// A desktop, a user and a daemon, in which everything that is under way can be late.
private struct World {
  var desktop: SystemScheme
  var layers = Layers()
  var sync = DesktopSync(nil)
  let drives: Bool
  /// Whether a hook sets the desktop to the scheme that it is run for.
  let hasHook: Bool
  var writeCount = 0

  /// What the portal has yet to report.
  private var echoes: [SystemScheme] = []
  private var write: (value: SystemScheme, hasLanded: Bool, isOrphan: Bool)?
  private var isTimerSet = false
  private var isReadDue = false
  private var hookDue: Scheme?
  private var hookRunning: Scheme?
  private var lastHookScheme: Scheme?
  private var areHooksSettled = false

  init(desktop: SystemScheme, drives: Bool, hasHook: Bool) {
    self.desktop = desktop
    self.drives = drives
    self.hasHook = hasHook
    layers.system = desktop
    start()
  }

  var scheme: Scheme { layers.state(of: nil).scheme }
  var isAtRest: Bool { isQuiet && !isTimerSet && areHooksSettled }
  private var isQuiet: Bool { echoes.isEmpty && !isReadDue && write == nil }

  mutating func start() {
    sync = DesktopSync(
      sync.memory.flatMap { SyncRecord(line: SyncRecord($0, colors: "").line)?.memory })
    write?.isOrphan = true
    isTimerSet = false
    isReadDue = false
    echoes = []
    feed(.drives(drives))
    feed(.read(desktop))
    announce()
  }

  mutating func set(desktop value: SystemScheme) {
    guard value != desktop else { return }
    desktop = value
    echoes += [value, value]
  }

  mutating func announce() {
    let state = layers.state(of: nil)
    areHooksSettled = false
    hookDue = hasHook && state.scheme != lastHookScheme ? state.scheme : nil
    feed(.session(state.scheme, isChosen: !state.isLeftToSystem))
  }

  /// Lets one thing happen. Timers are longer than echoes are late.
  mutating func step(_ random: inout SeededGenerator) {
    switch random.pick(Array(0..<5)) {
    case 0 where isReadDue:
      // It overtakes the answers to earlier signals.
      isReadDue = false
      echoes = []
      feed(.read(desktop))
    case 0 where !echoes.isEmpty:
      let echo = echoes[0]
      if random.pick([true, true, false]) { echoes.removeFirst() }
      feed(.read(echo))
    case 1 where write?.hasLanded == false:
      write?.hasLanded = true
      set(desktop: write?.value ?? desktop)
    case 1 where write != nil:
      let isOurs = write?.isOrphan == false
      write = nil
      if isOurs { feed(.writeEnded(succeeded: true)) }
    case 2 where isTimerSet && isQuiet:
      isTimerSet = false
      feed(.timerRang)
    case 3 where hookRunning != nil:
      set(desktop: hookRunning == .dark ? .dark : .noPreference)
      hookRunning = nil
    case 3 where hookDue != nil:
      (hookRunning, lastHookScheme) = (hookDue, hookDue)
      hookDue = nil
      feed(.hookStarted(hookRunning ?? .light))
    case 4
    where hookDue == nil && hookRunning == nil && (echoes.isEmpty || !hasHook) && !areHooksSettled:
      areHooksSettled = true
      feed(.hooksSettled)
    default:
      break
    }
  }

  mutating func settle(_ random: inout SeededGenerator) {
    for _ in 0..<2000 where !isAtRest { step(&random) }
    #expect(isAtRest)
  }

  private mutating func feed(_ event: DesktopSync.Event) {
    var isNews = false
    for action in sync.handle(event) {
      switch action {
      case .readAgain: isReadDue = true
      case .write(let scheme): begin(scheme == .dark ? .dark : .noPreference)
      case .restore(let system): begin(system)
      case .startTimer: isTimerSet = true
      case .writeHadNoEffect: Issue.record("every write here has its effect")
      case .userChose(let scheme):
        layers.overrides.apply(.session(layers.override(afterFlipTo: scheme, at: 0)))
        isNews = true
      }
    }
    if let system = sync.memory?.system, system != layers.system || isNews {
      layers.system = system
      announce()
    }
  }

  private mutating func begin(_ value: SystemScheme) {
    #expect(write == nil, "one write at a time")
    write = (value, false, false)
    writeCount += 1
  }
}

@Suite struct DesktopSyncTests {
  let reading: [DesktopSync.Action] = [.readAgain, .startTimer(.seconds(5))]

  @Test(arguments: 1...400 as ClosedRange<UInt64>) func allComesToRestOnTheUsersLastWish(
    seed: UInt64
  ) {
    var random = SeededGenerator(seed: seed)
    var own = random.pick(SystemScheme.allCases)
    var world = World(desktop: own, drives: true, hasHook: false)
    var wish = own.side
    let steps = 30
    for _ in 0..<steps {
      switch random.pick(Array(0..<6)) {
      case 0, 1:
        wish = wish.opposite
        world.layers.overrides.apply(world.layers.toggle(nil, at: 0))
        world.announce()
      case 2:
        // A click that lands among our own echoes cannot be told from them.
        world.settle(&random)
        own = world.desktop == .dark ? random.pick([.light, .noPreference]) : .dark
        wish = own.side
        world.set(desktop: own)
        if random.pick([true, false]) { world.start() }
        world.settle(&random)
      case 3 where seed % 2 == 0:
        wish = world.layers.scheduled?.scheme.opposite ?? .dark
        world.layers.scheduled = Scheduled(wish, until: nil)
        world.layers.overrides.apply(.session(.init(.follow)))
        world.announce()
      case 4:
        world.start()
      default:
        world.settle(&random)
        #expect(world.desktop.side == wish)
      }
      for _ in 0..<random.pick([0, 2, 9]) { world.step(&random) }
      #expect(world.scheme == wish && world.layers.system == own)
    }
    world.layers.scheduled = nil
    world.layers.overrides.apply(.session(.init(.follow)))
    world.announce()
    world.settle(&random)
    #expect(world.desktop == own && world.writeCount <= steps + 1)
  }

  @Test(arguments: 1...100 as ClosedRange<UInt64>)
  func aSettingMadeJustBeforeAToggleIsTheOnePutBack(seed: UInt64) {
    var random = SeededGenerator(seed: seed)
    var world = World(desktop: random.pick(SystemScheme.allCases), drives: true, hasHook: false)
    world.settle(&random)
    let own = random.pick(SystemScheme.allCases)
    let wish = world.scheme.opposite
    world.set(desktop: own)
    world.layers.overrides.apply(world.layers.toggle(nil, at: 0))
    world.announce()
    world.settle(&random)
    #expect(world.desktop.side == wish && world.layers.overrides.session.mode == Mode(wish))
    world.layers.overrides.apply(.session(.init(.follow)))
    world.announce()
    world.settle(&random)
    #expect(world.desktop == own)
  }

  @Test(arguments: [DesktopSync.Event.timerRang, .portalLeft])
  func aWriteGoesAheadIfThePortalDoesNotAnswer(silence: DesktopSync.Event) {
    var sync = DesktopSync(nil)
    for event in [DesktopSync.Event.drives(true), .read(.light)] { _ = sync.handle(event) }
    #expect(sync.handle(.session(.dark, isChosen: true)) == reading && !sync.isAtRest)
    #expect(sync.handle(silence) == [.write(.dark)])
  }

  @Test(arguments: 1...200 as ClosedRange<UInt64>)
  func aHookThatSetsTheDesktopUndoesNoToggleAndPinsNothing(seed: UInt64) {
    var random = SeededGenerator(seed: seed)
    var world = World(desktop: .noPreference, drives: false, hasHook: true)
    var wish = Scheme.light
    for _ in 0..<10 {
      wish = wish.opposite
      world.layers.overrides.apply(world.layers.toggle(nil, at: 0))
      world.announce()
      for _ in 0..<random.pick([0, 3, 10, 60]) {
        world.step(&random)
        #expect(world.scheme == wish)
      }
    }
    world.settle(&random)
    #expect(world.scheme == .light && world.desktop == .noPreference && world.writeCount == 0)
    #expect(world.layers.overrides.session.mode == .follow)
  }

  @Test func aWriteThatFailsWaitsForTheUserAndALateEchoIsStillOurs() {
    var sync = DesktopSync(nil)
    let quiet = DesktopSync.Action.startTimer(DesktopSync.settlingTime)
    let steps: [(DesktopSync.Event, [DesktopSync.Action])] = [
      (.drives(true), []), (.read(.light), []), (.session(.dark, isChosen: true), reading),
      (.read(.light), [.write(.dark)]), (.timerRang, []),
      (.writeEnded(succeeded: false), [quiet]), (.timerRang, []), (.read(.light), []),
      (.session(.light, isChosen: false), []), (.session(.dark, isChosen: true), reading),
      (.read(.light), [.write(.dark)]),
      (.writeEnded(succeeded: true), [.startTimer(.seconds(5))]), (.timerRang, [.writeHadNoEffect]),
      (.portalLeft, []), (.session(.light, isChosen: false), []),
      (.read(.dark), [.restore(.light)]),
      (.writeEnded(succeeded: false), [quiet]), (.timerRang, []),
      (.drives(false), reading), (.read(.dark), [.restore(.light)]),
      (.writeEnded(succeeded: false), [quiet]), (.timerRang, []),
      (.askedAgain, reading), (.read(.dark), [.restore(.light)]),
      (.writeEnded(succeeded: false), [quiet]), (.timerRang, []), (.handedOver, []),
      (.askedAgain, []),
    ]
    for (event, actions) in steps { #expect(sync.handle(event) == actions, "\(event)") }
  }

  @Test func whatAHookChangesBeforeOurOwnWriteIsStillPutBack() {
    var sync = DesktopSync(nil)
    let events: [DesktopSync.Event] = [
      .drives(true), .read(.light), .session(.dark, isChosen: true), .hookStarted(.dark),
      .read(.dark), .hooksSettled, .drives(false),
    ]
    for event in events { _ = sync.handle(event) }
    #expect(sync.handle(.read(.dark)) == [.restore(.light)])
  }

  @Test func aFlipAmongTheEchoesIsTheUsersOnceTheyHaveSettled() {
    var sync = DesktopSync(nil)
    let events: [DesktopSync.Event] = [
      .drives(true), .read(.light), .session(.dark, isChosen: true), .read(.light),
      .read(.dark), .writeEnded(succeeded: true), .read(.noPreference),
    ]
    for event in events { _ = sync.handle(event) }
    #expect(sync.handle(.timerRang) == [.userChose(.light)] && sync.memory?.system == .noPreference)
  }
}

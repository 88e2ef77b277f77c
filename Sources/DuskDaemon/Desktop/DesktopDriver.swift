import DuskBus
import DuskConfig
import DuskCore
import DuskDesktop
import DuskPortal
import DuskStore
import Posix
import XDG

/// Carries out what `DesktopSync` decides.
final class DesktopDriver {
  private static let commandTimeout = 10.0

  /// The user's own setting, and the scheme if they have just flipped the desktop's switch to it.
  var onSystem: (SystemScheme, _ flippedTo: Scheme?) -> Void = { _, _ in }
  /// The answer goes to `portalWasRead`.
  var readPortalAgain: () -> Void = {}
  /// Why the last write failed, if it did.
  private(set) var failure: String?
  private(set) var standing = DaemonStatus.Sync.off

  private let environment: Environment
  private let folders: Folders
  private let themes: LookWatcher
  private let runner: CommandRunner
  private let worker: Worker
  private let loop: EventLoop
  private var sync = DesktopSync(nil)
  private var configuration = Configuration()
  private var isWanted = false
  /// By `duskctl disable`, whatever the configuration says.
  private var isSuspended = false
  private var session: DesktopSync.Event?
  private var desktopNames: String?
  /// Each desktop has its own record, since a user may log in to either.
  private var desktop: (setting: DesktopSwitch, record: CacheFile)?
  private var ownColors = ""
  private var reportedSystem: SystemScheme?
  private var waitingCommand: [String]?
  private var waitingForRest: [() -> Void] = []
  private var settlingTimer: EventLoop.Timer?
  private var hooksTimer: EventLoop.Timer?
  private var hasRunHook = false

  init(
    environment: Environment, themes: LookWatcher, runner: CommandRunner, worker: Worker,
    loop: EventLoop
  ) {
    self.environment = environment
    folders = Folders(environment)
    self.themes = themes
    self.runner = runner
    self.worker = worker
    self.loop = loop
    adoptDesktop(named: environment["XDG_CURRENT_DESKTOP"])
  }

  /// The user's own setting, while the desktop shows one of ours.
  var displacedSystem: SystemScheme? { sync.memory.flatMap { $0.owesRestore ? $0.system : nil } }
  var displacedColors: String? { displacedSystem == nil || ownColors.isEmpty ? nil : ownColors }
  var isWriting: Bool { desktop?.record.isWriting == true }

  func configure(_ new: Configuration) {
    configuration = new
    isSuspended = false
    reconsider()
  }

  /// `duskctl enable` or `disable` has been run. `completion` gets why the desktop could not follow.
  func setEnabled(_ isEnabled: Bool, completion: @escaping (_ failure: String?) -> Void) {
    isSuspended = !isEnabled
    reconsider()
    waitingForRest.append { [unowned self] in
      completion(isEnabled || displacedSystem == nil ? nil : failure)
    }
    handle(.askedAgain)
  }

  private func reconsider() {
    isWanted = !isSuspended && (configuration.syncsDesktop ?? Files.exists(folders.enabledMarker))
    updateDriving()
  }

  func portalWasRead(_ reading: PortalReading) {
    guard let scheme = reading.scheme else { return handle(.portalLeft) }
    if reading.desktopNames != desktopNames, !sync.isWriting {
      adoptDesktop(named: reading.desktopNames)
    }
    updateDriving()
    handle(.read(scheme))
  }

  func sessionChanged(to state: State) {
    let event = DesktopSync.Event.session(state.scheme, isChosen: !state.isLeftToSystem)
    if event != session {
      hooksTimer = nil
      // Plasma does not announce that its own switching has been turned off.
      if standing == .automatic { themes.read() }
    }
    session = event
    updateDriving()
    handle(event)
  }

  func themesWereRead() { updateDriving() }

  func hookStarted(for scheme: Scheme) {
    hooksTimer = nil
    hasRunHook = true
    handle(.hookStarted(scheme))
  }

  func hooksAreIdle() {
    guard hasRunHook else { return handle(.hooksSettled) }
    hooksTimer = loop.after(DesktopSync.settlingTime * 2) { [unowned self] in
      hasRunHook = false
      handle(.hooksSettled)
    }
  }

  private func adoptDesktop(named names: String?) {
    desktopNames = names
    let portalEnvironment = environment.adding(["XDG_CURRENT_DESKTOP": names ?? ""])
    let setting = DesktopSwitch(
      backend: BackendChoice.desktopBusNames(portalEnvironment).first, in: portalEnvironment)
    guard setting != desktop?.setting else { return }
    desktop = setting.flatMap { setting in
      let path = "\(folders.state)/duskd/sync-\(setting.rawValue)"
      return (try? CacheFile(path: path, isDurable: true, worker: worker, loop: loop)).map {
        (setting, $0)
      }
    }
    desktop?.record.onWritten = { [unowned self] in startWaitingCommand() }
    let record = desktop?.record.text.flatMap(SyncRecord.init(line:))
    ownColors = record?.colors ?? ""
    sync = DesktopSync(record?.memory)
    if let session { _ = sync.handle(session) }
  }

  private func updateDriving() {
    let isAutomatic =
      isWanted && desktop?.setting == .plasma && themes.files?.isPlasmaAutomatic == true
    standing = !isWanted ? .off : desktop == nil ? .unsupported : isAutomatic ? .automatic : .on
    if isAutomatic { handle(.handedOver) }
    handle(.drives(standing == .on))
  }

  private func handle(_ event: DesktopSync.Event) {
    let wasUntouched = sync.isAtRest && displacedSystem == nil
    var flip: Scheme?
    for action in sync.handle(event) {
      switch action {
      case .readAgain:
        // Read the user's colours now, since a hook may replace them before the portal answers.
        if desktop?.setting == .plasma, displacedSystem == nil, sync.memory?.isDisplaced == false {
          themes.read { [unowned self] in if !sync.isWriting { noteOwnColors() } }
        }
        readPortalAgain()
      case .write(let scheme):
        if wasUntouched || ownColors.isEmpty { noteOwnColors() }
        let colors = themes.look.colors[scheme]?.name
        // GNOME's own light is `default`: `prefer-light` turns its top bar white.
        waitingCommand = desktop?.setting.command(
          setting: scheme == .dark ? .dark : .noPreference,
          colors: colors ?? "Breeze" + Mode(scheme).title)
      case .restore(let system):
        let colors = ownColors.isEmpty ? "Breeze" + Mode(system.side).title : ownColors
        waitingCommand = desktop?.setting.command(setting: system, colors: colors)
      case .startTimer(let delay):
        settlingTimer = loop.after(delay) { [unowned self] in handle(.timerRang) }
      case .userChose(let scheme):
        flip = scheme
      case .writeHadNoEffect:
        fail("the portal's color-scheme did not follow")
      }
    }
    remember()
    startWaitingCommand()
    if let system = sync.memory?.system, flip != nil || system != reportedSystem {
      reportedSystem = system
      onSystem(system, flip)
    }
    guard sync.isAtRest else { return }
    let completions = waitingForRest
    waitingForRest = []
    for completion in completions { completion() }
  }

  private func noteOwnColors() {
    ownColors = desktop?.setting == .plasma ? themes.files?.presentColors ?? "" : ""
  }

  private func remember() {
    guard let memory = sync.memory, let record = desktop?.record else { return }
    if isWanted || memory.isDisplaced || memory.owesRestore {
      record.store(SyncRecord(memory, colors: memory.owesRestore ? ownColors : "").line)
    } else if record.text != nil {
      record.store("")
    }
  }

  /// A command waits until the user's own setting is on the disk.
  private func startWaitingCommand() {
    guard let command = waitingCommand, !isWriting else { return }
    waitingCommand = nil
    failure = nil
    guard desktop?.record.hasFailed != true || sync.memory?.isDisplaced == true else {
      fail("yours could not be saved first")
      return loop.onNextTurn { [unowned self] in handle(.writeEnded(succeeded: false)) }
    }
    runner.run(command, timeout: Self.commandTimeout) { [unowned self] failure in
      if let failure { fail("\(command[0]) \(failure)") }
      handle(.writeEnded(succeeded: failure == nil))
    }
  }

  private func fail(_ cause: String) {
    failure = cause
    Log.warning("the desktop's own setting was not changed: \(cause)")
  }
}

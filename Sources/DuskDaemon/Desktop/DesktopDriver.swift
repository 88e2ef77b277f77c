import DuskBus
import DuskCore
import DuskFiles
import DuskMigrations
import Linux

/// Carries out what `DesktopSync` decides, through workers.
final class DesktopDriver {
  /// How long the portal may take to report what a hook has set.
  private static let hookEchoTime = Duration.milliseconds(500)
  private static let waitingLimit = 256

  /// The user's own setting, and the scheme if they have just flipped the desktop's switch to it.
  var onSystem: (SystemScheme, _ flippedTo: Scheme?) -> Void = { _, _ in }
  /// The user's picks may have changed.
  var onJobEnded: () -> Void = {}
  /// What a desktop that tells the portal nothing shows now. Empty on any other.
  var onLook: ([Role: String]) -> Void = { _ in }
  /// What the last switch could not do.
  private(set) var failures: [String] = []

  private let context: Context
  private let hookRecord: CacheFile
  /// The running job reads from it for which schemes hooks have started.
  private var hookSidesOfJob: Descriptor?
  private var sync = DesktopSync(system: .noPreference, isMovedByHook: false, mayOwe: false)
  private var configuration = Configuration()
  /// By `duskctl disable`, whatever the configuration says.
  private var isSuspended = false
  /// Nil until the portal has answered.
  private var portal: (desktopNames: String?, desktop: DesktopFacts?)?
  private var portalScheme: SystemScheme?
  private var settings: SettingsWatcher?
  private var desktopSwitchesByItself = false
  private var waitingForRest: [() -> Void] = []
  private var quietTimer: EventLoop.Timer?
  private var hooksTimer: EventLoop.Timer?

  init(_ context: Context) {
    self.context = context
    hookRecord = CacheFile(path: context.folders.cache + "/duskd/moved-by-hook", disk: context.disk)
  }

  var isWorking: Bool { sync.isWorking }

  var standing: DaemonStatus.Sync {
    guard isWanted else { return .off }
    return portal?.desktop == nil ? .unsupported : desktopSwitchesByItself ? .automatic : .on
  }

  private var isWanted: Bool {
    !isSuspended && (configuration.syncsDesktop ?? (Enablement(context.folders) == .enabled))
  }

  /// `system` is what the last daemon knew.
  func start(system: SystemScheme) {
    sync = DesktopSync(
      system: system, isMovedByHook: hookRecord.text == "yes",
      mayOwe: StoredLedgers(context.folders).exist)
  }

  func configure(_ new: Configuration) {
    let hasOtherLooks = new.looks != configuration.looks
    if new.syncsDesktop != configuration.syncsDesktop { isSuspended = false }
    configuration = new
    updateDriving()
    if hasOtherLooks { handle(.reconsider) }
  }

  /// `duskctl enable` or `disable` has been run.
  func setEnabled(_ isEnabled: Bool) {
    isSuspended = !isEnabled
    updateDriving()
    handle(.reconsider)
  }

  /// `completion` runs once the desktop has been read and nothing is left to write, or at once if
  /// too many wait for that.
  func whenAtRest(_ completion: @escaping () -> Void) {
    guard sync.isWorking, waitingForRest.count < Self.waitingLimit else { return completion() }
    waitingForRest.append(completion)
  }

  func portalWasRead(_ reading: PortalReading) {
    let environment = context.environment.adding(["XDG_CURRENT_DESKTOP": reading.desktopNames ?? ""]
    )
    let needsPortal = DesktopFacts(in: environment).changeNotice == nil
    guard reading.scheme != nil || !needsPortal else { return }
    portalScheme = reading.scheme ?? portalScheme ?? .noPreference
    if portal == nil || reading.desktopNames != portal?.desktopNames {
      let backend = SettingsBackends.busNames(in: environment).first
      portal = (reading.desktopNames, DesktopFacts.behind(backend, in: environment))
      updateDriving()
      handle(.reconsider)
    }
    reportScheme()
  }

  func portalSignalled() { handle(.desktopChanged) }

  func sessionChanged(to state: State) {
    handle(.session(chosen: state.isLeftToSystem ? nil : state.scheme))
  }

  func hookStarted(for scheme: Scheme) {
    hooksTimer = nil
    if !sync.hookSides.contains(scheme) { tellJob(ofHookFor: scheme) }
    handle(.hookStarted(scheme))
  }

  func hooksAreIdle() {
    guard !sync.hookSides.isEmpty else { return handle(.hooksSettled) }
    hooksTimer = context.loop.after(Self.hookEchoTime) { [unowned self] in handle(.hooksSettled)
    }
  }

  /// Before the portal has answered, nothing says that the desktop cannot be driven.
  private func updateDriving() {
    handle(.drives(isWanted && (portal == nil || portal?.desktop != nil)))
    let isEnabled = isWanted || !isSuspended && Enablement(context.folders) == .enabled
    let watched = isEnabled && portal?.desktop?.changeNotice != nil ? portal?.desktop : nil
    guard watched != settings?.desktop else { return }
    settings = watched.flatMap {
      SettingsWatcher(context, of: $0) {
        [unowned self] in settingsChanged()
      }
    }
    settingsChanged()
  }

  private func settingsChanged() {
    onLook(settings?.look ?? [:])
    reportScheme()
  }

  /// A dark look counts as the portal's answer, on a desktop that tells the portal nothing.
  private func reportScheme() {
    guard let portalScheme, settings == nil || settings?.look != nil else { return }
    handle(.portalGave(settings?.look?[.scheme] == Scheme.dark.rawValue ? .dark : portalScheme))
  }

  private func handle(_ event: DesktopSync.Event) {
    let actions = sync.handle(event)
    if sync.isMovedByHook || hookRecord.text != nil {
      hookRecord.store(sync.isMovedByHook ? "yes" : "no")
    }
    for action in actions {
      switch action {
      // After the answers below, since starting a process takes a while on a repainting desktop.
      case .start(let job): context.loop.later { [self] in start(job) }
      case .startTimer(let delay):
        quietTimer = context.loop.after(delay) { [unowned self] in handle(.timerRang) }
      case .system(let system, let flip): onSystem(system, flip)
      }
    }
    // Our own writes always bring another look at the desktop, for which nobody need wait.
    let hasFinished = if case .finished = event { !sync.isChanging } else { !sync.isWorking }
    guard hasFinished else { return }
    let completions = waitingForRest
    waitingForRest = []
    for completion in completions { completion() }
  }

  private func start(_ job: DesktopSync.Job) {
    // As during a login, there may be no desktop yet, and nothing to give back to an earlier one.
    guard portal?.desktop != nil || StoredLedgers(context.folders).isOwed(on: nil) else {
      failures = []
      return handle(.finished(DesktopSync.Outcome()))
    }
    var order = SyncOrder()
    (order.job, order.desktop, order.configured) = (job, portal?.desktop, configuration.looks)
    hookSidesOfJob = try? .scratchFile()
    sync.hookSides.forEach(tellJob)
    context.workers.run(DesktopJobs.sync, order, more: hookSidesOfJob) {
      [unowned self, order] answer in
      hookSidesOfJob = nil
      var report = answer ?? DesktopSync.Outcome()
      for failure in report.failures where !failures.contains(failure) { Log.warning(failure) }
      if answer == nil {
        report.isInCharge = StoredLedgers(context.folders).isOwed(on: order.desktop)
        report.failures = [context.workers.failures[DesktopJobs.sync.name] ?? ""]
      }
      if job.kind == .change || !report.failures.isEmpty { failures = report.failures }
      desktopSwitchesByItself = report.switchesByItself
      handle(.finished(report))
      if job.kind != .glance { onJobEnded() }
    }
  }

  private func tellJob(ofHookFor scheme: Scheme) {
    try? hookSidesOfJob?.write("\(scheme.rawValue)\n".rawBytes)
  }
}

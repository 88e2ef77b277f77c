import DuskBus
import DuskFiles

/// Makes the daemon's parts, and gives each the others that it needs. Whatever passes through the
/// resolver is in `Daemon`.
final class Parts {
  let context: Context
  let store: OverrideStore
  let systemCache: CacheFile
  let scheduler: Scheduler
  let look: LookWatcher
  let front: FrontService
  let census: AppCensus
  let inverter: Inverter
  let service: AppearanceService
  let windows: WindowService
  let desktop: DesktopDriver
  let terminals: TerminalDriver
  let reactions: Reactions

  init(_ context: Context) throws {
    self.context = context
    store = OverrideStore(OverridesFile(context.folders), disk: context.disk)
    systemCache = CacheFile(
      path: context.folders.cache + "/duskd/system-scheme", disk: context.disk)
    scheduler = Scheduler(context)
    look = LookWatcher(context)
    desktop = DesktopDriver(context)
    terminals = try TerminalDriver(context)
    reactions = Reactions(context)
    front = try FrontService(context, look: look)
    census = try AppCensus(context, front: front, terminals: terminals)
    inverter = Inverter(context)
    service = AppearanceService(
      context, census: census, store: store, terminals: terminals, inverter: inverter)
    windows = WindowService(context, service: service, inverter: inverter)
    context.connection.export(inspection, at: .private)
    connect()
  }

  /// Whether nobody waits for an answer or a save, and nothing is half done.
  var isIdle: Bool {
    context.callers.isIdle && context.disk.isIdle && !desktop.isWorking && terminals.canStop
  }

  private func connect() {
    desktop.onJobEnded = look.readAgain
    desktop.onLook = look.desktopShows
    context.apps.paintedScheme = { [look] in look.looks.paintedScheme }
    reactions.onSessionHook = desktop.hookStarted
    reactions.onIdle = desktop.hooksAreIdle
  }
}

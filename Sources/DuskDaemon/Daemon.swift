import DuskCore
import DuskFiles
import Linux

/// Watches the portal's scheme, combines it with the overrides, and publishes the result.
final class Daemon {
  /// What start-up waits for before it answers anyone.
  private enum Awaited { case portal, aliases }

  /// Calls are held for less than 500 ms in all, the bus's share included.
  private static let startupPatience = Duration.milliseconds(450)

  private let context: Context
  private let parts: Parts
  private var portal: PortalWatcher?
  private var settings: ConfigurationWatcher?
  private var awaited: Set<Awaited> = [.portal]
  private var startupDeadline: EventLoop.Timer?

  init(_ context: Context) throws {
    self.context = context
    parts = try Parts(context)
  }

  var isIdle: Bool { parts.isIdle }

  /// Call it once the name is ours: until then the files may be another instance's.
  func start() {
    startupDeadline = context.loop.after(Self.startupPatience) { [unowned self] in settle() }
    watchOverrides()
    watchSystem()
    parts.inverter.start { [unowned self] in combine([.canInvert($0)]) }
    parts.scheduler.onChange = { [unowned self] in combine(scheduleEvents()) }
    settings = ConfigurationWatcher(context.environment, on: context.loop) { [unowned self] in
      configure($0)
    }
  }

  func reloadConfiguration() { settings?.load() }

  // MARK: Watch

  private func watchSystem() {
    let cached = parts.systemCache.text.flatMap(SystemScheme.init(rawValue:)) ?? .noPreference
    combine([.system(cached)])
    // While duskd drives the desktop, the portal only repeats what duskd has set. So each reading
    // goes by way of the driver, which knows the user's own.
    parts.desktop.onSystem = { [unowned self] in systemChanged(to: $0, flippedTo: $1) }
    parts.desktop.start(system: cached)
    portal = PortalWatcher(
      context, front: parts.front,
      onSignal: { [parts] setting, value in
        parts.look.portalSignalled(setting, value)
        parts.desktop.portalSignalled()
      }, onReading: { [unowned self] in portalWasRead($0) })
  }

  private func portalWasRead(_ reading: PortalReading) {
    parts.look.portalWasRead(reading)
    parts.desktop.portalWasRead(reading)
    // The front does not wait for the desktop's own settings to be read, but our answers do.
    if !context.gate.isOpen { parts.desktop.whenAtRest { [unowned self] in arrived(.portal) } }
    parts.front.portalWasRead(reading)
  }

  private func systemChanged(to system: SystemScheme, flippedTo scheme: Scheme?) {
    // A choice that is on its way to the disk is newer than the flip that has only now been found.
    let flip = parts.store.wanted.session == layers.overrides.session ? scheme : nil
    let override = flip.map { layers.override(afterFlipTo: $0, at: WallClock.now) }
    combine([.system(system)] + (override.map { [.edit(parts.store.impose($0))] } ?? []))
    parts.systemCache.store(system.rawValue)
  }

  private func watchOverrides() {
    parts.store.onEdit = { [unowned self] edit in
      // The session's override may bring a time of its own.
      if case .session = edit {
        combine([.edit(edit)] + scheduleEvents())
      } else {
        combine([.edit(edit)])
      }
    }
    context.apps.onAliases = { [unowned self] in combine([.aliases($0)]) }
    combine([.loaded(parts.store.load())])
    // An override may be stored under an alias, and only the entries say whose that is.
    guard !layers.overrides.ids.isEmpty else { return }
    awaited.insert(.aliases)
    context.apps.checkEntries { [unowned self] in arrived(.aliases) }
  }

  private func configure(_ configuration: Configuration) {
    parts.scheduler.configure(configuration)
    parts.look.configure(configuration)
    parts.windows.configure(configuration)
    combine([.fallback(configuration.noPreference)] + scheduleEvents())
    parts.desktop.configure(configuration)
    if context.gate.isOpen { react() }
  }

  // MARK: Combine

  private var layers: Layers { context.layers }

  private func combine(_ events: [Resolver.Event]) { publish(context.resolver.handle(events)) }

  private func scheduleEvents() -> [Resolver.Event] {
    let (automatic, endsHold) = parts.scheduler.evaluate(
      parts.store.wanted.session, fallback: layers.system.scheme ?? layers.fallback)
    return [.automatic(automatic)] + (endsHold ? [.edit(parts.store.impose(.init(.follow)))] : [])
  }

  private func arrived(_ news: Awaited) {
    awaited.remove(news)
    if awaited.isEmpty { settle() }
  }

  private func settle() {
    guard !context.gate.isOpen else { return }
    startupDeadline = nil
    combine([.settled])
    context.gate.open()
  }

  // MARK: Publish

  private func publish(_ announcements: [Resolver.Announcement]) {
    for announcement in announcements {
      parts.front.announce(announcement)
      parts.service.announce(announcement)
      parts.windows.announce(announcement)
    }
    parts.inverter.update()
    // Before the hooks, which may change the desktop's setting that this has to read.
    if context.resolver.isSettled { parts.desktop.sessionChanged(to: layers.state(of: nil)) }
    if !announcements.isEmpty { react() }
  }

  private func react() {
    guard let configuration = settings?.configuration else { return }
    parts.terminals.update(layers, configuration.terminals)
    parts.reactions.update(layers, configuration)
  }
}

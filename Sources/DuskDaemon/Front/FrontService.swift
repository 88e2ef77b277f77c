import DBus
import DuskApps
import DuskBus
import DuskCore
import Linux

/// Tells the front who sees what, and which app each of its callers is.
final class FrontService {
  /// How long a new front waits for us to learn its portal's scheme. Apps' first reads wait too.
  private static let portalPatience = Duration.milliseconds(450)
  private static let waitingLimit = 16

  private let context: Context
  let look: LookWatcher
  private let watchdog: FrontWatchdog
  private var link = FrontLink()
  private var reading: PortalReading?
  /// Requests to attach that wait for the first reading of their portal, and of the themes.
  private var waiting: [(call: Invocation, claimsActive: Bool)] = []
  private var waitingDeadline: EventLoop.Timer?
  private var retry: EventLoop.Timer?
  /// Until the next change of an app's mode, so that a process which always hangs keeps no one awake.
  private var retriesLeft = 3

  init(_ context: Context, look: LookWatcher) throws(SystemError) {
    self.context = context
    self.look = look
    watchdog = try FrontWatchdog(context)
    context.connection.export(interface, at: Endpoint.frontService.path)
    look.onRead = { [unowned self] in sendViews() }
    context.apps.onNewEntries = { [unowned self] in tell { $0.identifiesAgain = true } }
    context.apps.onProcessChange = { [unowned self] row in
      let identity = identity(of: row)
      tell { $0.identities = [identity] }
    }
    watchdog.onAnswer = { [unowned self] isFront in
      guard isFront else { return link.portalHasNoFront() }
      // Not through `send`, whose next question would bring us here again.
      if !link.isAttached, waiting.isEmpty { link.message(FrontUpdate()).map(emit) }
    }
  }

  /// The portal's unique name, while a front is attached there.
  var attached: BusName? { link.isAttached ? link.portal : nil }
  var isInUse: Bool { link.isInUse }
  var isPortalRunning: Bool { link.portal != nil }

  func announce(_ announcement: Resolver.Announcement) {
    switch announcement {
    case .session:
      if link.isAttached { sendViews() } else { tell { _ in } }
    case .app(let app, let state):
      // Nothing announces a terminal's new themes.
      if KnownTerminal.has(app) { sendViews() }
      tell { $0.appModes = [app.description: state.drawnMode] }
      if retriesLeft == 0 { tell { $0.identifiesAgain = true } }
      retriesLeft = 3
      // The app may have been running since before its entry was installed.
      if link.isAttached || !context.apps.hasReadEntries { context.apps.checkEntries() }
    }
  }

  func portalChanged(to owner: BusName?) {
    link.portalChanged(to: owner)
    watchdog.watch(owner)
  }

  /// Call it after the resolver has heard of the reading.
  func portalWasRead(_ new: PortalReading) {
    // That may change a caller's kind.
    if look.looks.isPaintedByDesktop, new.scheme?.side != reading?.scheme?.side {
      tell { $0.identifiesAgain = true }
    }
    reading = new
    // The front takes the portal's last signal for its value, and that may have been a stray one.
    sendViews(again: true)
  }

  /// Has the front replaced if it does not answer.
  func expectAnswer() { if link.message(FrontUpdate()) != nil { watchdog.expectAnswer() } }

  private var interface: Interface {
    Interface(
      Endpoint.frontService.interface,
      methods: [
        context.callers.unconfinedMethod(
          "Attach", in: ["active": "b"], out: ["update": "a{sv}"], handler: attach),
        .init(
          "Identify", in: ["connection": "s", "registered_id": "s", "last_kind": "s"],
          out: ["app": "s", "kind": "s", "process": "s"],
          handler: identify),
        context.callers.unconfinedMethod("SetActive", in: ["active": "b"], handler: setActive),
      ],
      signals: ["Update": ["update": "a{sv}"]])
  }

  private func attach(_ call: Invocation, _ arguments: [Value]) {
    // Asked afresh, since we may have only just started, and not know the portal yet.
    context.connection.call(.bus, "GetNameOwner", [.string(Endpoint.portal.name.description)]) {
      [self] reply in
      guard (try? reply.get())?.first?.busName == call.sender else {
        return call.fail(.notTheFront)
      }
      waiting.append((call, arguments[0].bool == true))
      portalChanged(to: call.sender)
      context.apps.checkEntries()
      look.keepReading()
      waitingDeadline = context.loop.after(Self.portalPatience) { [unowned self] in
        attachWaiting()
      }
      sendViews()
      if waiting.count >= Self.waitingLimit { attachWaiting() }
    }
  }

  private func attachWaiting() {
    waitingDeadline = nil
    let requests = waiting
    waiting = []
    for (call, claimsActive) in requests {
      context.gate.pass(call) { [self] in
        guard
          var table = link.attach(call.sender, claimingActive: claimsActive, views: currentViews)
        else { return call.fail(.notTheFront) }
        let layers = context.layers
        for app in layers.overrides.ids.flatMap(layers.aliases.ids(of:)) {
          table.appModes[app.description] = layers.state(of: app).drawnMode
        }
        call.reply(table.value)
        watchdog.expectAnswer()
        look.readThemeNames(from: call.sender)
      }
    }
  }

  private func identify(_ call: Invocation, _ arguments: [Value]) throws(BusError) {
    guard call.sender == attached, let name = arguments[0].busName else { throw .notTheFront }
    let claims = ProcessTable.Claims(
      registeredID: arguments[1].string ?? "",
      lastKind: arguments[2].string.flatMap(CallerViews.kind(named:)))
    context.apps.identify(.connection(name), claims: claims) { [self] result in
      if case .failure(let failure) = result, failure != .noProcess { identifyAgainSoon() }
      let identity = (try? result.get()).map { self.identity(of: $0.row) } ?? .anonymous
      call.answer(.success(identity.fields))
    }
  }

  private func identity(of row: ProcessTable.Row) -> CallerIdentity {
    let found = row.identification
    var app = found?.app.description ?? ""
    if let side = (found?.app).flatMap(KnownApps(context.folders).heldSide) {
      app = side.nameOfHeldApps
      tell { $0.appModes = [app: Mode(side)] }
    }
    let kind = CallerViews.name(of: row.kind ?? .app, isListed: found?.isListed == true)
    return CallerIdentity(app: app, kind: kind, process: row.key)
  }

  /// Otherwise a caller that was given up on would keep the session's scheme for good.
  private func identifyAgainSoon() {
    guard retry == nil, retriesLeft > 0 else { return }
    retriesLeft -= 1
    retry = context.loop.after(.seconds(1)) { [unowned self] in
      retry = nil
      tell { $0.identifiesAgain = true }
    }
  }

  private func setActive(_ call: Invocation, _ arguments: [Value]) {
    send(link.setActive(arguments[0].bool == true))
    call.reply()
  }

  private var currentViews: FrontUpdate {
    var update = FrontUpdate()
    let known = KnownApps(context.folders)
    update.views =
      CallerViews(
        layers: context.layers, look: look.looks,
        terminalsNeedPreference: KnownTerminal.all.contains { $0.needsPreference(known) }
      ).all
    update.originals[.paint] = CallerViews.nothingToPaint
    update.originals[.gtkTheme] = look.present[.gtkTheme].map(Value.string)
    update.originals[.iconTheme] = look.present[.iconTheme].map(Value.string)
    update.originals[.colorScheme] = .uint32((reading?.scheme ?? .noPreference).portalValue)
    update.suppliesSettings = reading?.portal == link.portal && reading?.lacksSettings == true
    return update
  }

  private func sendViews(again: Bool = false) {
    if link.isAttached {
      send(link.show(currentViews, again: again))
    }
    let isReady = reading?.portal == link.portal && look.lastRead != nil
    if isReady, !waiting.isEmpty { attachWaiting() }
  }

  private func tell(_ fill: (inout FrontUpdate) -> Void) {
    var update = FrontUpdate()
    fill(&update)
    send(link.message(update))
  }

  private func send(_ update: FrontUpdate?) {
    guard let update else { return }
    emit(update)
    watchdog.expectAnswer()
  }

  private func emit(_ update: FrontUpdate) {
    guard let portal = link.portal else { return }
    context.connection.emit(.frontService, "Update", [update.value], to: portal)
  }
}

extension Scheme {
  /// To the front, the apps that are held on this side are one pinned app. The name is no id.
  var nameOfHeldApps: String { "held " + rawValue }
}

extension BusError {
  fileprivate static let notTheFront = BusError(
    .accessDenied, "Only duskd's front, on the portal's own connection, may call this")
}

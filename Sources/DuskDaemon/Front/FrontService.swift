import DBus
import DuskApps
import DuskBus
import DuskCore
import Posix

/// Tells the front who sees what, and which app each of its callers is.
final class FrontService {
  /// How long a new front waits for us to learn its portal's scheme. Apps' first reads wait too.
  private static let portalPatience = Duration.milliseconds(450)
  private static let waitingLimit = 16

  /// The portal's unique name, while a front is attached there.
  private(set) var attached: BusName?

  /// `duskctl enable` or `disable` has been run, and waits for the completion.
  var onSetEnabled: (Bool, _ completion: @escaping (_ failure: String?) -> Void) -> Void = {
    $1(nil)
  }

  private let connection: Connection
  private let gate: StartupGate
  private let callers: Callers
  private let apps: AppFinder
  private let look: LookWatcher
  private let layers: () -> Layers
  /// The front that `duskctl disable` has told to pass everything.
  private var switchedOff: BusName?
  private var export: Subscription?
  private var portal: PortalReading?
  private var waitingFronts: [Invocation] = []
  private var retry: EventLoop.Timer?
  /// Until the next change of an app's mode, so that a process which always hangs keeps no one awake.
  private var retriesLeft = 3
  private var portalDeadline: EventLoop.Timer?
  /// Its views and originals, as the front has them.
  private var lastSent = FrontUpdate()

  init(
    on connection: Connection, gate: StartupGate, callers: Callers, apps: AppFinder,
    look: LookWatcher, layers: @escaping () -> Layers
  ) {
    self.connection = connection
    self.gate = gate
    self.callers = callers
    self.apps = apps
    self.look = look
    self.layers = layers
    export = connection.export(interface, at: Endpoint.frontService.path)
    look.onChange = { [unowned self] in sendViews() }
    apps.onNewEntries = { [unowned self] in send { $0.identifiesAgain = true } }
  }

  func announce(_ announcement: Resolver.Announcement) {
    switch announcement {
    case .session:
      sendViews()
    case .app(let app, let state):
      send { $0.appModes = [app.description: state.mode] }
      if retriesLeft == 0 { send { $0.identifiesAgain = true } }
      retriesLeft = 3
      // The app may have been running since before its entry was installed.
      if attached != nil { apps.checkEntries() }
    }
  }

  /// Call it after the resolver has heard of the reading.
  func portalWasRead(_ reading: PortalReading) {
    // That may change a caller's kind.
    if reading.isPlasma, reading.scheme?.side != portal?.scheme?.side {
      send { $0.identifiesAgain = true }
    }
    portal = reading
    // The front takes the portal's last signal for its value, and that may have been a stray one.
    lastSent.originals = [:]
    sendViews()
    if waitingFronts.contains(where: { $0.sender == reading.portal }) { attachWaitingFronts() }
  }

  var isInUse: Bool { attached != nil && attached != switchedOff }
  var isPortalRunning: Bool { portal?.portal != nil }

  func portalLeft() { attached = nil }

  private var interface: Interface {
    Interface(
      Endpoint.frontService.interface,
      methods: [
        .init(
          "Attach", in: ["active": "b"], out: ["update": "a{sv}"],
          handler: unowned(self, FrontService.attach)),
        .init(
          "Identify", in: ["connection": "s", "registered_id": "s", "last_kind": "s"],
          out: ["app": "s", "kind": "s"],
          handler: unowned(self, FrontService.identify)),
        .init(
          "SetActive", in: ["active": "b", "with_sync": "b"],
          handler: unowned(self, FrontService.setActive)),
      ],
      signals: [.init("Update", ["update": "a{sv}"])])
  }

  private func attach(_ call: Invocation, _ arguments: [Value]) {
    callers.admitUnconfined(call) { [self] in
      if arguments[0].bool == false { switchedOff = call.sender }
      apps.checkEntries()
      waitingFronts.append(call)
      if portal?.portal == call.sender || waitingFronts.count >= Self.waitingLimit {
        return attachWaitingFronts()
      }
      portalDeadline = connection.loop.after(Self.portalPatience) { [unowned self] in
        attachWaitingFronts()
      }
    }
  }

  private func attachWaitingFronts() {
    portalDeadline = nil
    let calls = waitingFronts
    waitingFronts = []
    for call in calls {
      gate.pass(call) { [self] in
        attached = call.sender
        lastSent = currentViews
        var update = lastSent
        for entry in layers().overrides.apps {
          update.appModes[entry.app.description] = Mode(entry.scheme)
        }
        call.reply(update.value)
        look.frontAttached(to: call.sender)
      }
    }
  }

  private func identify(_ call: Invocation, _ arguments: [Value]) throws(BusError) {
    guard call.sender == attached, let name = arguments[0].busName else {
      throw BusError(.accessDenied, "Only the attached front may ask this; use GetAppID")
    }
    apps.identify(.connection(name), registeredID: arguments[1].string ?? "") { [self] result in
      if case .failure(let failure) = result, failure != .noProcess { identifyAgainSoon() }
      let finding = try? result.get()
      let clues = finding?.clues ?? ProcessClues()
      let kind = CallerKind(of: clues, onPlasma: look.isPlasma)
        .following(
          arguments[2].string.flatMap(CallerKind.init), toolkit: clues.toolkit,
          painted: look.look.painted)
      call.reply(
        .string(finding?.identification?.app.description ?? ""),
        .string(kind.rawValue))
    }
  }

  /// Otherwise a caller that was given up on would keep the session's scheme for good.
  private func identifyAgainSoon() {
    guard retry == nil, retriesLeft > 0 else { return }
    retriesLeft -= 1
    retry = connection.loop.after(.seconds(1)) { [unowned self] in
      retry = nil
      send { $0.identifiesAgain = true }
    }
  }

  private func setActive(_ call: Invocation, _ arguments: [Value]) {
    callers.admitUnconfined(call) { [self] in
      send { $0.isActive = arguments[0].bool }
      switchedOff = arguments[0].bool == true ? nil : attached
      guard arguments[1].bool == true else { return call.reply() }
      onSetEnabled(arguments[0].bool == true) { failure in
        guard let failure else { return call.reply() }
        call.fail(BusError(.failed, "the desktop's own setting was not put back: \(failure)"))
      }
    }
  }

  private var currentViews: FrontUpdate {
    var update = FrontUpdate()
    let look = look.look
    update.views = CallerViews(layers(), look).all
    update.originals[.paint] = CallerViews.nothingToPaint
    update.originals[.gtkTheme] = look.gtkTheme.map(Value.string)
    update.originals[.colorScheme] = .uint32((portal?.scheme ?? .noPreference).portalValue)
    update.suppliesSettings = portal?.portal == attached && portal?.lacksSettings == true
    return update
  }

  private func sendViews() {
    guard attached != nil, case let update = currentViews, update != lastSent else { return }
    lastSent = update
    send { $0 = update }
  }

  private func send(_ fill: (inout FrontUpdate) -> Void) {
    guard let attached else { return }
    var update = FrontUpdate()
    fill(&update)
    connection.emit(.frontService, "Update", [update.value], to: attached)
  }
}

import DBus
import DuskApps
import DuskBus
import DuskCore
import DuskDesktop
import Harness

@testable import DuskDaemon
@testable import DuskFront

/// The real `FrontFilter` and `FrontLink` among a modelled bus, portal, daemon and apps. Each of the
/// three processes works only when it is stepped, so that any of them can lag behind the others.
final class FrontWorld {
  struct App {
    var identity: CallerIdentity
    /// The last value that it got, by a reply or a signal.
    var latest = SettingsView()
    /// What a part of it has that read once, and since only listens.
    var heard = SettingsView()
    var signalCount = 0
    var reads: [UInt32: Setting?] = [:]
    var errors: [ErrorName] = []
  }

  private typealias Letter = (message: Message, sender: BusName?, serial: UInt32)

  static let settings = [Setting.colorScheme, .gtkTheme]

  private(set) var now = Duration.zero
  private(set) var log: [String] = []
  private(set) var apps: [BusName: App] = [:]
  private(set) var portalsOwn: SettingsView = [.colorScheme: .uint32(0), .gtkTheme: .string("Day")]
  private(set) var daemon: BusName?
  private(set) var link = FrontLink()
  /// The members of the calls that the daemon has had.
  private(set) var daemonCalls: [String] = []
  /// How many of the next requests to attach are refused.
  var refusals = 0

  private var front = FilterBench(FrontFilter(clock: { .zero }, log: { _ in }))
  private var portal: BusName = ":1.0"
  private var layers = Layers()
  private var daemonsTheme = ""
  private var toFront: [Letter] = []
  private var toPortal: [Message] = []
  private var fromPortal: [Letter] = []
  private var toDaemon: [Letter] = []
  private var counter: UInt32 = 0

  init() {
    startDaemon()
    restartPortal()
  }

  // MARK: What happens

  func restartPortal() {
    portal = newName()
    (toFront, toPortal, fromPortal) = ([], [], [])
    for name in apps.keys { apps[name]?.reads = [:] }
    front = FilterBench(
      FrontFilter(clock: { [unowned self] in now }, log: { [unowned self] in log.append($0) }))
    answer(.success([]), to: 1, from: Endpoint.bus.name)
    stepFront(1)
    announce(Endpoint.portal.name, portal)
    if daemon != nil { toDaemon.append(letter(try? .signal(.bus, "NewPortal", []), from: portal)) }
  }

  func startDaemon() {
    guard daemon == nil else { return }
    let name = newName()
    daemon = name
    link = FrontLink()
    link.portalChanged(to: portal)
    readPortal()
    announce(name, name)
    announce(Endpoint.appearance.name, name)
    askPortal()
  }

  func stopDaemon() {
    guard let name = daemon else { return }
    daemon = nil
    announce(Endpoint.appearance.name, nil)
    announce(name, nil)
    for letter in toDaemon where letter.message.kind == .call && letter.sender == portal {
      answer(.failure(BusError(.noReply, "it left")), to: letter.serial, from: Endpoint.bus.name)
    }
    toDaemon = []
  }

  @discardableResult
  func connect(as app: String, kind: CallerKind = .app) -> BusName {
    let name = newName()
    // Every connection of one app is one process.
    let identity = apps.values.first { $0.identity.process == app }?.identity
    apps[name] = App(identity: identity ?? .init(app: app, kind: kind.rawValue, process: app))
    announce(name, name)
    return name
  }

  func disconnect(_ name: BusName) {
    apps[name] = nil
    announce(name, nil)
  }

  /// Nil reads all.
  func read(_ setting: Setting?, by name: BusName) {
    let call = letter(
      try? .call(
        .portal, setting == nil ? "ReadAll" : "Read", setting?.arguments ?? [.strings([])]),
      from: name)
    apps[name]?.reads[call.serial] = .some(setting)
    toFront.append(call)
  }

  func send(_ message: Message?, from name: BusName) { toFront.append(letter(message, from: name)) }

  func set(_ mode: Mode, for app: String?) {
    guard daemon != nil else { return }
    guard let app else {
      layers.overrides.apply(.session(.init(mode)))
      return emit(link.show(views))
    }
    layers.overrides.apply(.app(AppID(approximating: app), mode))
    var update = FrontUpdate()
    update.appModes = [app: mode]
    emit(link.message(update))
  }

  /// The daemon finds that a process is another app than it thought.
  func rename(process: String, to app: String) {
    guard daemon != nil else { return }
    var update = FrontUpdate()
    for (name, old) in apps where old.identity.process == process {
      let identity = CallerIdentity(app: app, kind: old.identity.kind, process: process)
      apps[name]?.identity = identity
      update.identities = [identity]
    }
    emit(link.message(update))
  }

  func setActive(_ isActive: Bool) { if daemon != nil { emit(link.setActive(isActive)) } }

  /// As the daemon does whenever it is asked for its status.
  func invite() { if daemon != nil { emit(link.message(FrontUpdate())) } }

  func changePortals(_ setting: Setting, to value: Value) {
    portalsOwn[setting] = value
    let signal = try? Message.signal(
      .portal, "SettingChanged", setting.arguments + [.variant(value)])
    fromPortal.append(letter(signal, from: nil))
  }

  func wait(_ time: Duration) {
    now += time
    if front.filter.nextDeadline.map({ $0 <= now }) == true { front.filter.timePassed() }
    front.take().forEach(route)
  }

  /// Lets everyone work until nothing is left to do. Time passes only if `waiting`.
  func settle(waiting: Bool = true) {
    repeat {
      while !(toFront.isEmpty && toPortal.isEmpty && fromPortal.isEmpty && toDaemon.isEmpty) {
        stepFront(.max)
        stepPortal()
        stepFrontsOtherSide(.max)
        stepDaemon()
      }
      guard waiting, let deadline = front.filter.nextDeadline else { return }
      wait(deadline - now)
    } while true
  }

  /// What the app should have once all is at rest.
  func expected(for app: App) -> SettingsView {
    guard daemon != nil, link.isInUse else { return portalsOwn }
    let view = CallerViews(layers: layers, look: look).view(
      for: CallerKind(rawValue: app.identity.kind) ?? .app,
      in: layers.mode(of: AppID(approximating: app.identity.app)))
    return portalsOwn.merging(view.filter { Self.settings.contains($0.key) }) { $1 }
  }

  // MARK: Steps

  /// As after a stall, the front gets several messages before it can send any.
  func stepFront(_ count: Int) {
    let letters = toFront.prefix(count)
    toFront.removeFirst(letters.count)
    for (message, sender, serial) in letters {
      toPortal += front.send(message, from: .bus, sender: sender, serial: serial)
        .filter { $0.kind == .call }
    }
    front.take().forEach(route)
  }

  func stepFrontsOtherSide(_ count: Int) {
    let letters = fromPortal.prefix(count)
    fromPortal.removeFirst(letters.count)
    for (message, _, serial) in letters {
      front.send(message, from: .client, serial: serial).forEach(route)
    }
    front.take().forEach(route)
  }

  func stepPortal() {
    guard !toPortal.isEmpty else { return }
    let call = toPortal.removeFirst()
    let reply: Reply
    if call.member == "ReadAll" {
      reply = .success([
        portalsOwn.reduce(.dictionary(of: "a{sv}", [])) { $0.setting($1.key, to: $1.value) }
      ])
    } else if let value = Setting(arguments: (try? call.arguments()) ?? []).flatMap({
      portalsOwn[$0]
    }) {
      reply = .success([.variant(.variant(value))])
    } else {
      reply = .failure(.noSuchSetting)
    }
    fromPortal.append(letter(try? .reply(reply, to: call.serial, of: call.sender), from: nil))
  }

  func stepDaemon() {
    guard !toDaemon.isEmpty else { return }
    let (message, sender, serial) = toDaemon.removeFirst()
    let arguments = (try? message.arguments()) ?? []
    func reply(_ result: Reply) { if sender == portal { answer(result, to: serial, from: daemon) } }
    if message.kind == .call { daemonCalls.append(message.member?.description ?? "") }
    switch message.member {
    case "NewPortal":
      link.portalChanged(to: sender)
      readPortal()
      askPortal()
    case "PortalSettingChanged", "SettingChanged":
      askPortal()
    case nil:
      guard let all = arguments.first else { return }
      for setting in Self.settings { learn(all[setting.namespace]?[setting.key]) }
      if link.isAttached { emit(link.show(views, again: true)) }
    case "Attach":
      refusals -= 1
      guard refusals < 0, let sender,
        var table = link.attach(sender, claimingActive: arguments[0] == .bool(true), views: views)
      else { return reply(.failure(BusError(.limitsExceeded, "busy"))) }
      for entry in layers.overrides.apps { table.appModes["\(entry.app)"] = Mode(entry.scheme) }
      reply(.success([table.value]))
      askPortal()
    case "Identify":
      reply(.success((arguments[0].busName.flatMap { apps[$0] }?.identity ?? .anonymous).fields))
    default:
      reply(.success([]))
    }
  }

  // MARK: The daemon

  private var look: AppLooks {
    var look = AppLooks()
    look.gtkTheme = daemonsTheme
    look.gtkThemes = [.light: daemonsTheme, .dark: "Night"]
    return look
  }

  private var views: FrontUpdate {
    var update = FrontUpdate()
    update.views = CallerViews(layers: layers, look: look).all
    update.originals = [
      .colorScheme: .uint32(layers.system.portalValue), .gtkTheme: .string(daemonsTheme),
    ]
    return update
  }

  /// The answer comes through the front, in order with the portal's signals.
  private func askPortal() {
    toFront.append(letter(try? .call(.portal, "ReadAll", [.strings([])]), from: daemon))
  }

  private func readPortal() { portalsOwn.values.forEach(learn) }

  private func learn(_ value: Value?) {
    if let number = value?.uint32 { layers.system = SystemScheme(portalValue: number) }
    if let name = value?.string { daemonsTheme = name }
  }

  private func emit(_ update: FrontUpdate?) {
    guard let update, link.portal == portal else { return }
    toFront.append(
      letter(try? .signal(.frontService, "Update", [update.value], to: portal), from: daemon))
  }

  // MARK: The bus

  private func route(_ message: Message) {
    let destination = message.destination
    if destination == Endpoint.bus.name {
      let names = (Array(apps.keys) + [portal] + (daemon.map { [$0] } ?? [])).map(\.description)
      let owner: Reply = daemon.map { .success([.string("\($0)")]) } ?? .failure(.noDaemon)
      let reply = message.member == "ListNames" ? .success([.strings(names)]) : owner
      answer(reply, to: message.serial, from: Endpoint.bus.name)
    } else if destination == portal {
      toFront.append((message, portal, message.serial))
    } else if daemon != nil, destination == daemon || destination == Endpoint.appearance.name {
      toDaemon.append((message, portal, message.serial))
    } else if message.kind == .call {
      answer(.failure(.noDaemon), to: message.serial, from: Endpoint.bus.name)
    } else {
      if destination == nil, daemon != nil { toDaemon.append((message, portal, message.serial)) }
      for name in apps.keys where destination ?? name == name { deliver(message, to: name) }
    }
  }

  private func deliver(_ message: Message, to name: BusName) {
    guard var app = apps[name], let arguments = try? message.arguments() else { return }
    defer { apps[name] = app }
    if message.kind == .signal {
      guard let setting = Setting(arguments: arguments) else { return }
      app.latest[setting] = arguments[2].unwrapped
      app.heard[setting] = arguments[2].unwrapped
      app.signalCount += 1
      return
    }
    guard let asked = app.reads.removeValue(forKey: message.replySerial) else {
      return app.errors.append("test.Error.Unasked")
    }
    if case .failure(let error) = message.result { return app.errors.append(error.name) }
    for setting in asked.map({ [$0] }) ?? Self.settings {
      let value =
        asked == nil ? arguments[0][setting.namespace]?[setting.key] : arguments[0].unwrapped
      app.latest[setting] = value ?? app.latest[setting]
      app.heard[setting] = app.heard[setting] ?? value
    }
  }

  private func answer(_ reply: Reply, to serial: UInt32, from sender: BusName?) {
    toFront.append(letter(try? .reply(reply, to: serial, of: portal), from: sender))
  }

  private func announce(_ name: BusName, _ owner: BusName?) {
    let arguments = ["\(name)", "", owner?.description ?? ""].map(Value.string)
    toFront.append(
      letter(try? .signal(.bus, "NameOwnerChanged", arguments), from: Endpoint.bus.name))
  }

  private func letter(_ message: Message?, from sender: BusName?) -> Letter {
    guard let message else { preconditionFailure("the model has made a bad message") }
    counter += 1
    return (message, sender, counter)
  }

  private func newName() -> BusName {
    counter += 1
    return BusName(stringLiteral: ":1.\(counter)")
  }
}

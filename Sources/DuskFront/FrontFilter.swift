import DBus
import DuskBus
import Linux

/// The filter between the portal and the bus. It decides nothing, and does no I/O.
package struct FrontFilter: MessageFilter {
  private enum Question {
    case names
    case daemonOwner
    case attach
    case ping
    case identity(of: BusName)
    case portalsValue(of: Setting)
    /// Any call to the bus, whose answer shows that the bus has sent out what came before.
    case broadcastsSent(count: Int)
  }

  /// The daemon examines one process at a time, and a reader should not queue behind a crowd.
  private static let identificationsAtOnce = 32
  private static let portalPath = Endpoint.portal.path.bytes
  private static let settingsInterface = Endpoint.portal.interface.bytes
  private static let propertiesInterface = InterfaceName.properties.bytes
  private static let registryInterface = InterfaceName("org.freedesktop.host.portal.Registry").bytes
  private static let busName = Endpoint.bus.name.bytes
  private static let privatePath = Endpoint.front.path.bytes

  private let clock: () -> Duration
  private let log: (String) -> Void
  private var responder = SettingsResponder()
  private var attachment = DaemonAttachment()
  /// As the daemon gave it.
  private var table = ViewTable()
  /// False once `duskctl disable` has switched us off. That outlasts the daemon.
  private var isActive = true
  private var ownName: BusName?
  private var questions: [UInt32: Question] = [:]
  private var openIdentifications = 0

  package init(clock: @escaping () -> Duration, log: @escaping (String) -> Void) {
    self.clock = clock
    self.log = log
  }

  /// Whether so many of its own messages wait that nothing more should be read from the bus.
  var hasBacklog: Bool { responder.outgoing.isFull }

  /// When `timePassed` should be called.
  package var nextDeadline: Duration? {
    responder.isIdle
      ? attachment.deadline : [responder.nextDeadline, attachment.deadline].compactMap { $0 }.min()
  }

  package mutating func timePassed() {
    handle(.timePassed)
    if responder.review(at: clock()) { handle(.daemonNeeded) }
  }

  package mutating func wants(_ header: Header, from origin: Side) -> Bool {
    switch (origin, header.kind) {
    case (.bus, .call):
      guard header.path == Self.portalPath else { return header.path == Self.privatePath }
      if header.interface == Self.propertiesInterface {
        return responder.isAwaitingTable || table.suppliesSettings
      }
      return header.interface == Self.registryInterface || header.interface.isEmpty
        || header.interface == Self.settingsInterface
    case (.bus, .reply), (.bus, .error):
      return ownName == nil || header.replySerial ?? 0 >= OwnMessages.firstSerial
    case (.bus, .signal):
      return header.sender == Self.busName || header.path == Self.privatePath
        || header.path == Self.portalPath && header.interface == Self.settingsInterface
    case (.client, .reply), (.client, .error):
      guard let serial = header.replySerial, !responder.isIdle || questions[serial] != nil,
        let caller = BusName(validating: String(bytes: header.destination))
      else { return false }
      return caller == ownName || responder.awaitsReply(to: serial, of: caller)
    case (.client, .signal):
      return header.interface == Self.settingsInterface && header.destination.isEmpty
    case (.client, .call), (_, nil):
      return false
    }
  }

  package mutating func rewrite(_ bytes: [UInt8], from origin: Side) -> [UInt8] {
    guard let message = Message(wire: bytes) else { return bytes }
    if origin == .client, message.kind != .signal, let caller = message.destination {
      guard caller != ownName else {
        portalAnsweredUs(message)
        return responder.outgoing.take() + bytes
      }
      responder.receiveReply(bytes, to: message.replySerial, of: caller)
      // In the reply's own place, so that it keeps its order among the portal's signals.
      return responder.outgoing.take()
    }
    guard let arguments = try? message.arguments() else { return bytes }
    let passes =
      switch (origin, message.kind) {
      case (.client, _): portalSignalled(arguments)
      case (.bus, .call): receiveCall(message, arguments)
      case (.bus, .signal): receiveSignal(message, arguments)
      case (.bus, _): receiveReply(message, arguments)
      }
    if origin == .client { return responder.outgoing.take() + (passes ? bytes : []) }
    return passes ? bytes : []
  }

  /// Whole messages to send to the bus now. It is asked only when they can go, so a reader that is
  /// behind gets the newest and not a backlog.
  package mutating func takeMessages() -> [UInt8] {
    // Working out the signals shows who has to be identified.
    let messages = responder.takeMessages()
    if let count = responder.listeners.takeNewBroadcastCount() {
      ask(.broadcastsSent(count: count), .bus, "GetId")
    }
    while attachment.isAttached, let daemon = attachment.daemon,
      openIdentifications < Self.identificationsAtOnce,
      let (name, registeredID, lastKind) = responder.listeners.takeUnidentified()
    {
      openIdentifications += 1
      ask(
        .identity(of: name), Endpoint.frontService.at(daemon), "Identify",
        [.string(name.description), .string(registeredID), .string(lastKind)])
    }
    return messages + responder.outgoing.take()
  }

  /// It is taken on its way out, since the portal may signal a newer value before it comes back.
  private mutating func portalAnsweredUs(_ reply: Message) {
    guard case .portalsValue(let setting) = questions[reply.replySerial] else { return }
    questions[reply.replySerial] = nil
    guard let value = try? reply.result.get().first, !attachment.appliesTable else { return }
    table.originals[setting] = value.unwrapped
    applyTable()
  }

  // Each of these returns whether the message goes on to where it was sent.

  private mutating func portalSignalled(_ arguments: [Value]) -> Bool {
    guard arguments.count == 3, let setting = Setting(arguments: arguments) else { return true }
    if let daemon = attachment.daemon {
      responder.outgoing.post(try? .signal(.front, "PortalSettingChanged", arguments, to: daemon))
    }
    let value = arguments[2].unwrapped
    responder.portalSignalled(setting, value)
    let isOurs = responder.overrides(setting)
    guard isOurs || CallerRecord.settings.contains(setting) else { return true }
    table.originals[setting] = value
    guard isOurs else {
      responder.listeners.heardFromPortal(setting, value)
      return true
    }
    if !responder.isAwaitingTable { applyTable() }
    handle(.daemonNeeded)
    return false
  }

  private mutating func receiveCall(_ call: Message, _ arguments: [Value]) -> Bool {
    guard let caller = call.sender, caller != ownName else { return true }
    if call.path == Endpoint.front.path {
      let result: Value
      switch call.member {
      case "Bypass":
        responder.listeners.bypass(caller)
        result = .bool(isActive && attachment.appliesTable)
      case "ListCallers" where caller == attachment.daemon:
        let apps = Set(arguments.first?.elements.compactMap(\.string) ?? [])
        result = .dictionary(of: "a{sv}", responder.listeners.records(of: apps))
      default:
        return true
      }
      if call.expectsReply {
        responder.outgoing.post(try? .reply(.success([result]), to: call.serial, of: caller))
      }
      return false
    }
    if call.member?.description == "Register", let id = arguments.first?.string, id.utf8.count < 256
    {
      responder.listeners.registered(caller, as: id)
    }
    guard call.expectsReply, let question = SettingsCall(call, arguments) else { return true }
    return responder.receive(question, serial: call.serial, from: caller, at: clock())
  }

  private mutating func receiveSignal(_ signal: Message, _ arguments: [Value]) -> Bool {
    if signal.sender == Endpoint.bus.name {
      if signal.member == "NameOwnerChanged", arguments.count == 3, let name = arguments[0].busName
      {
        ownerChanged(of: name, to: arguments[2].busName)
      }
      return true
    }
    guard signal.sender == attachment.daemon, signal.member == "Update", let value = arguments.first
    else {
      // The signal that we send ourselves is for monitors only.
      return signal.sender != ownName
    }
    let update = FrontUpdate(value)
    setActive(update.isActive)
    handle(update.invitesToAttach ? .invited : .daemonSpoke)
    if attachment.isAttached {
      table.apply(update)
      for identity in update.identities { responder.listeners.processChanged(to: identity) }
      if update.identifiesAgain { responder.listeners.identifyAllAgain() }
    }
    if attachment.appliesTable { applyTable() }
    return false
  }

  private mutating func receiveReply(_ reply: Message, _ arguments: [Value]) -> Bool {
    let isFromBus = reply.sender == Endpoint.bus.name
    guard ownName != nil else {
      // The first reply on any connection is that to Hello.
      if isFromBus, let name = reply.destination { begin(as: name) }
      return true
    }
    // dbus-daemon lets any peer answer any call.
    guard isFromBus || reply.sender == attachment.daemon,
      let question = questions.removeValue(forKey: reply.replySerial)
    else { return false }
    let results = reply.kind == .reply ? arguments : []
    switch question {
    case .names:
      for name in results.first?.elements.compactMap(\.busName) ?? [] where name.isUnique {
        responder.listeners.foundPresent(name)
      }
    case .daemonOwner:
      ownerChanged(of: Endpoint.appearance.name, to: results.first?.busName)
    case .attach:
      if let value = results.first {
        attached(FrontUpdate(value))
      } else {
        handle(.attachFailed(reason: arguments.first?.string ?? "it gave no table"))
      }
    case .ping:
      if !isFromBus { handle(.daemonSpoke) }
    case .identity(let name):
      openIdentifications -= 1
      // The bus answers for a daemon that has gone, and the next will be asked.
      guard !isFromBus else { break }
      responder.identified(name, as: CallerIdentity(fields: results) ?? .anonymous, at: clock())
    case .broadcastsSent(let count):
      responder.listeners.busHasSentBroadcasts(count)
    case .portalsValue:
      // The portal's own answer never gets here, so this is an error of the bus.
      break
    }
    return false
  }

  private mutating func begin(as name: BusName) {
    ownName = name
    responder.listeners.arrivedAsPortal(name)
    let rule = "type='signal',sender='\(Endpoint.bus.name)',member='NameOwnerChanged'"
    responder.outgoing.post(try? .call(.bus, "AddMatch", [.string(rule)]))
    ask(.names, .bus, "ListNames")
    ask(.daemonOwner, .bus, "GetNameOwner", [.string(Endpoint.appearance.name.description)])
  }

  private mutating func ownerChanged(of name: BusName, to owner: BusName?) {
    if name.isUnique {
      if owner == nil {
        responder.left(name)
      } else {
        responder.listeners.arrived(name, isNew: !responder.isAwaitingTable)
      }
    } else if name == Endpoint.portal.name, owner == ownName {
      handle(.portalStarted)
    } else if name == Endpoint.appearance.name, owner != attachment.daemon {
      if let owner { responder.listeners.bypass(owner) }
      handle(.daemonChanged(to: owner))
    }
  }

  private mutating func attached(_ update: FrontUpdate) {
    if !attachment.appliesTable, !responder.isAwaitingTable { log("the daemon is back") }
    handle(.tableCame)
    setActive(update.isActive)
    table = table.withoutViews
    table.apply(update)
    responder.listeners.identifyAllAgain()
    applyTable()
  }

  private mutating func setActive(_ new: Bool?) {
    if isActive, new == false { logStandingDown(because: "duskctl disable was run") }
    isActive = new ?? isActive
  }

  private mutating func handle(_ event: DaemonAttachment.Event) {
    switch (attachment.handle(event, at: clock()), attachment.daemon) {
    case (.attach(startingDaemon: true), _):
      ask(.attach, .frontService, "Attach", [.bool(isActive)])
    case (.attach, let daemon?):
      ask(.attach, Endpoint.frontService.at(daemon), "Attach", [.bool(isActive)])
    case (.ping, let daemon?):
      ask(.ping, Endpoint(name: daemon, path: "/", interface: Interface.peerName), "Ping")
    case (.standDown(let reason), _):
      logStandingDown(because: reason)
      standDown()
    case (.attach, nil), (.ping, nil), (nil, _):
      break
    }
  }

  private mutating func standDown() {
    table = table.withoutViews
    applyTable()
    // The daemon's last word on the portal's values may be older than the portal's own.
    guard let ownName else { return }
    for setting in CallerRecord.settings where !setting.isFrontsOwn {
      ask(.portalsValue(of: setting), Endpoint.portal.at(ownName), "Read", setting.arguments)
    }
  }

  private func logStandingDown(because reason: String) {
    log("apps get the portal's own values, since \(reason)")
  }

  private mutating func applyTable() {
    responder.adopt(isActive ? table : table.withoutViews, at: clock())
  }

  private mutating func ask(
    _ question: Question, _ target: Endpoint, _ member: MemberName, _ arguments: [Value] = []
  ) {
    questions[responder.outgoing.post(try? .call(target, member, arguments))] = question
  }
}

import BusProxy
import DBus
import DuskBus
import Text

/// The filter between the portal and the bus. It decides nothing, and does no I/O.
package struct FrontFilter: MessageFilter {
  private enum Question: Equatable {
    case names
    case daemonOwner
    case attach
    case ping
    case identity(of: BusName)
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
  private var desk = SettingsDesk()
  private var standing = DaemonStanding.awaited(until: nil)
  /// As the daemon gave it. It is applied unless `duskctl disable` has switched us off.
  private var table = ViewTable()
  private var isActive = true
  private var ownName: BusName?
  private var daemon: BusName?
  private var questions: [UInt32: Question] = [:]

  package init(clock: @escaping () -> Duration) { self.clock = clock }

  package var hasBacklog: Bool { desk.postbag.isFull }

  /// When `timePassed` should be called.
  package var nextDeadline: Duration? {
    desk.isIdle
      ? standing.deadline : [desk.nextDeadline, standing.deadline].compactMap { $0 }.min()
  }

  package mutating func timePassed() {
    handle(.timePassed)
    if desk.review(at: clock()) { handle(.neededNow) }
  }

  package mutating func wants(_ header: Header, from origin: Side) -> Bool {
    switch (origin, header.kind) {
    case (.bus, .call):
      guard header.path == Self.portalPath else { return header.path == Self.privatePath }
      if header.interface == Self.propertiesInterface {
        return desk.isAwaitingTable || table.suppliesSettings
      }
      return header.interface == Self.registryInterface || header.interface.isEmpty
        || header.interface == Self.settingsInterface
    case (.bus, .reply), (.bus, .error):
      return ownName == nil || header.replySerial ?? 0 >= Postbag.firstSerial
    case (.bus, .signal):
      return header.sender == Self.busName || header.path == Self.privatePath
        || header.path == Self.portalPath && header.interface == Self.settingsInterface
    case (.client, .reply), (.client, .error):
      guard !desk.isIdle, let serial = header.replySerial,
        let caller = BusName(validating: String(bytes: header.destination))
      else { return false }
      return desk.awaitsReply(to: serial, of: caller)
    case (.client, .signal):
      return header.interface == Self.settingsInterface && header.destination.isEmpty
    case (.client, .call), (_, nil):
      return false
    }
  }

  package mutating func rewrite(_ bytes: [UInt8], from origin: Side) -> [UInt8] {
    guard let message = Message(wire: bytes) else { return bytes }
    if origin == .client, message.kind != .signal, let caller = message.destination {
      desk.receiveReply(bytes, to: message.replySerial, of: caller)
      // In the reply's own place, so that it keeps its order among the portal's signals.
      return desk.postbag.take()
    }
    guard let arguments = try? message.arguments() else { return bytes }
    let passes =
      switch (origin, message.kind) {
      case (.client, _): portalSignalled(arguments)
      case (.bus, .call): receiveCall(message, arguments)
      case (.bus, .signal): receiveSignal(message, arguments)
      case (.bus, _): receiveReply(message, arguments)
      }
    if origin == .client { return desk.postbag.take() + (passes ? bytes : []) }
    return passes ? bytes : []
  }

  package mutating func takeMessages(for destination: Side) -> [UInt8] {
    guard destination == .bus else { return [] }
    for signal in desk.audience.takeSignals() {
      desk.signal(signal.setting, signal.value, to: signal.destination)
    }
    while standing != .absent, !desk.isAwaitingTable, let daemon,
      !questions.values.contains(.attach),
      questions.count < Self.identificationsAtOnce,
      let (name, registeredID, lastKind) = desk.audience.takeUnidentified()
    {
      ask(
        .identity(of: name), Endpoint.frontService.at(daemon), "Identify",
        [.string(name.description), .string(registeredID), .string(lastKind)])
    }
    return desk.postbag.take()
  }

  // Each of these returns whether the message goes on to where it was sent.

  private mutating func portalSignalled(_ arguments: [Value]) -> Bool {
    guard arguments.count == 3, let setting = Setting(arguments: arguments) else { return true }
    if let daemon {
      desk.postbag.post(try? .signal(.front, "PortalSettingChanged", arguments, to: daemon))
    }
    let isOurs = desk.settingsOfInterest.contains(setting)
    guard isOurs || setting == .colorScheme || table.originals[setting] != nil else { return true }
    let value = arguments[2].unwrapped
    table.originals[setting] = value
    guard isOurs else {
      desk.audience.heardFromPortal(setting, value)
      return true
    }
    applyTable()
    handle(.neededNow)
    return false
  }

  private mutating func receiveCall(_ call: Message, _ arguments: [Value]) -> Bool {
    guard let caller = call.sender else { return true }
    if call.path == Endpoint.front.path {
      let result: Value
      switch call.member {
      case "Bypass":
        desk.audience.bypass(caller)
        result = .bool(isActive && !desk.isAwaitingTable && standing != .absent)
      case "ListCallers" where caller == daemon:
        result = .dictionary(of: "a{sv}", desk.audience.records)
      default:
        return true
      }
      desk.postbag.post(try? .reply(.success([result]), to: call.serial, of: caller))
      return false
    }
    if call.member == "Register", let id = arguments.first?.string, id.utf8.count < 256 {
      desk.audience.registered(caller, as: id)
    }
    guard call.expectsReply, let question = SettingsCall(call, arguments) else { return true }
    return desk.receive(question, serial: call.serial, from: caller, at: clock())
  }

  private mutating func receiveSignal(_ signal: Message, _ arguments: [Value]) -> Bool {
    if signal.sender == Endpoint.bus.name {
      if signal.member == "NameOwnerChanged", arguments.count == 3, let name = arguments[0].busName
      {
        ownerChanged(of: name, to: arguments[2].busName)
      }
      return true
    }
    guard signal.sender == daemon, signal.member == "Update", let value = arguments.first else {
      // The signal that we send ourselves is for monitors only.
      return signal.sender != ownName
    }
    handle(.spoke)
    let update = FrontUpdate(value)
    isActive = update.isActive ?? isActive
    guard standing == .attached else { return false }
    table.apply(update)
    if update.identifiesAgain { desk.audience.identifyAllAgain() }
    applyTable()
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
    guard isFromBus || reply.sender == daemon,
      let question = questions.removeValue(forKey: reply.replySerial)
    else { return false }
    let results = reply.kind == .reply ? arguments : []
    switch question {
    case .names:
      for name in results.first?.elements.compactMap(\.busName) ?? [] where name.isUnique {
        desk.audience.foundPresent(name)
      }
    case .daemonOwner:
      daemon = results.first?.busName
      if let daemon { desk.audience.bypass(daemon) }
    case .attach:
      if let value = results.first {
        attached(FrontUpdate(value))
      } else {
        handle(.refusedToAttach)
      }
    case .ping:
      if !isFromBus { handle(.spoke) }
    case .identity(let name) where !isFromBus:
      let parts = results.compactMap(\.string)
      desk.audience.identified(
        name, as: parts.count < 2 ? .anonymous : CallerIdentity(app: parts[0], kind: parts[1]))
      desk.review(at: clock())
    case .identity:
      // The daemon has gone, and the next will be asked.
      break
    }
    return false
  }

  private mutating func begin(as name: BusName) {
    ownName = name
    desk.audience.arrivedAsPortal(name)
    let rule = "type='signal',sender='\(Endpoint.bus.name)',member='NameOwnerChanged'"
    desk.postbag.post(try? .call(.bus, "AddMatch", [.string(rule)]))
    ask(.names, .bus, "ListNames")
    ask(.daemonOwner, .bus, "GetNameOwner", [.string(Endpoint.appearance.name.description)])
  }

  private mutating func ownerChanged(of name: BusName, to owner: BusName?) {
    if name.isUnique {
      if owner == nil {
        desk.left(name)
      } else {
        desk.audience.arrived(name, isNew: !desk.isAwaitingTable)
      }
    } else if name == Endpoint.portal.name, owner == ownName {
      // No sooner: a daemon that found no portal would start a second.
      handle(.portalStarted)
    } else if name == Endpoint.appearance.name {
      daemon = owner
      guard let owner else { return handle(.left) }
      desk.audience.bypass(owner)
      if !desk.isAwaitingTable {
        ask(.attach, Endpoint.frontService.at(owner), "Attach", [.bool(isActive)])
      }
    }
  }

  private mutating func attached(_ update: FrontUpdate) {
    handle(.tableCame)
    table = table.withoutViews
    table.apply(update)
    desk.isAwaitingTable = false
    desk.audience.identifyAllAgain()
    applyTable()
  }

  private mutating func handle(_ event: DaemonStanding.Event) {
    switch standing.handle(event, at: clock()) {
    case .attach:
      // Only the first starts the daemon, so that a stop or a logout holds.
      guard !questions.values.contains(.attach), desk.isAwaitingTable || daemon != nil else {
        return
      }
      ask(.attach, .frontService, "Attach", [.bool(isActive)])
    case .ping:
      guard let daemon else { return }
      ask(.ping, Endpoint(name: daemon, path: "/", interface: Interface.peerName), "Ping")
    case .dropTable:
      table = table.withoutViews
      desk.isAwaitingTable = false
      applyTable()
    case nil:
      break
    }
  }

  private mutating func applyTable() {
    guard !desk.isAwaitingTable else { return }
    desk.audience.adopt(isActive ? table : table.withoutViews)
    desk.review(at: clock())
  }

  private mutating func ask(
    _ question: Question, _ target: Endpoint, _ member: MemberName, _ arguments: [Value] = []
  ) {
    questions[desk.postbag.post(try? .call(target, member, arguments))] = question
  }
}

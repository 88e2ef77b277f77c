import BusProxy
import DBus
import DuskBus
import DuskCore

/// What the relay wants an app to see of the portal.
package struct PortalView {
  /// The settings to rewrite. With none, everything passes as it is.
  package var settings: [(setting: Setting, value: Value)] = []
  /// The portal's unique name, as the relay's own connection knows it.
  package var portal: BusName?
  /// The relay's own unique name. It poses as a portal that is absent, because toolkits take
  /// signals from the owner of the portal's name only.
  package var standIn: BusName?

  package init() {}

  subscript(setting: Setting?) -> Value? { settings.first { $0.setting == setting }?.value }
}

/// Rewrites the Settings traffic of one connection. It does no I/O.
package struct Rewriter: MessageFilter {
  /// Calls beyond this many in flight displace older ones, whose replies then pass untouched.
  private static let queryLimit = 1024
  private static let settingsInterface = Endpoint.portal.interface.bytes
  private static let busInterface = Endpoint.bus.interface.bytes
  private static let portalPath = Endpoint.portal.path.bytes

  private static let ownerQuestions = ["GetNameOwner", "NameHasOwner", "StartServiceByName"]
    .map { Array($0.utf8)[...] }

  private enum Query {
    case startPortal
    case read(Setting, isDoublyWrapped: Bool)
    case readAll([Setting])
    case portalOwner
    case isPortalRunning
  }

  package var view = PortalView()
  private var queries: [(serial: UInt32, query: Query)] = []
  /// Who the app takes the portal to be.
  private var portal: BusName?
  private var answers: [[UInt8]] = []
  private var isListening = false
  /// Nothing of ours may come before the reply to Hello.
  private var isGreeted = false
  private var hasRead = false
  /// What the app has been told in signals, or could read when it began to listen.
  private var told: [(setting: Setting, value: Value)] = []

  package init() {}

  /// Its signals are made when they can go, and so never wait.
  package var hasBacklog: Bool { false }

  package mutating func wants(_ header: Header, from origin: Side) -> Bool {
    let isSettings =
      header.path == Self.portalPath
      && (header.interface == Self.settingsInterface || header.interface.isEmpty)
    let isBus = header.interface == Self.busInterface
    switch (origin, header.kind) {
    case (.client, .call):
      if !isListening, isSettings || isBus && header.member.elementsEqual("AddMatch".utf8) {
        isListening = true
        told = view.settings
      }
      let isAboutOwner = isBus && Self.ownerQuestions.contains(header.member)
      let isForStandIn = view.standIn?.description.utf8.elementsEqual(header.destination) == true
      return isForStandIn || header.expectsReply && (isSettings || isAboutOwner)
    case (.bus, .reply), (.bus, .error):
      isGreeted = true
      return queries.contains { $0.serial == header.replySerial }
    case (.bus, .signal):
      return isSettings || isBus && header.member.elementsEqual("NameOwnerChanged".utf8)
    default:
      return false
    }
  }

  package mutating func rewrite(_ bytes: [UInt8], from origin: Side) -> [UInt8] {
    guard let message = Message(wire: bytes), let arguments = try? message.arguments() else {
      return bytes
    }
    switch message.kind {
    case .call:
      if answerAtOnce(message, arguments) { return [] }
      remember(message, arguments)
      return redirect(message) ?? bytes
    case .reply, .error: return answer(message) ?? bytes
    case .signal: return filter(message, arguments) ?? bytes
    case nil: return bytes
    }
  }

  /// A `SettingChanged` for each setting whose value the app has not been told.
  package mutating func takeMessages(for destination: Side) -> [UInt8] {
    guard destination == .client, isListening, isGreeted else { return [] }
    let replies = Array(answers.joined())
    answers = []
    var bytes: [UInt8] = []
    for (setting, value) in view.settings where !told.contains(where: { $0 == (setting, value) }) {
      let signal = try? Message.signal(.portal, "SettingChanged", setting.arguments(with: value))
      bytes += signal?.wire(from: portalName, serial: .max) ?? []
    }
    if !bytes.isEmpty || view.settings.isEmpty { told = view.settings }
    return replies + bytes
  }

  private var portalName: BusName? { portal ?? view.portal ?? view.standIn }

  /// The stand-in is for Settings only. A call for a file chooser goes to the portal's own name,
  /// and so starts it, as it would have without us.
  private func redirect(_ call: Message) -> [UInt8]? {
    guard view.standIn != nil, call.destination == view.standIn,
      ![Endpoint.portal.interface, .properties].contains(call.interface)
    else { return nil }
    call.destination = Endpoint.portal.name
    return call.wire(from: call.sender, serial: call.serial)
  }

  /// So that a portal which hangs stalls no read of ours.
  private mutating func answerAtOnce(_ call: Message, _ arguments: [Value]) -> Bool {
    guard case .read(let setting, let isDoublyWrapped) = SettingsCall(call, arguments),
      answers.count < Self.queryLimit, let ours = view[setting]
    else { return false }
    let value = SettingsCall.result(ours, isDoublyWrapped: isDoublyWrapped)
    let reply = try? Message.reply(.success([value]), to: call.serial, of: nil)
    guard let bytes = reply?.wire(from: noteRead(from: call.destination), serial: .max) else {
      return false
    }
    answers.append(bytes)
    return true
  }

  private mutating func remember(_ call: Message, _ arguments: [Value]) {
    let ours = [Setting.colorScheme, .gtkTheme]
    let isAboutPortal = arguments.first == .string(Endpoint.portal.name.description)
    let query: Query
    switch (SettingsCall(call, arguments), call.member?.description) {
    case (.read(let setting, let isDoublyWrapped), _) where ours.contains(setting):
      query = .read(setting, isDoublyWrapped: isDoublyWrapped)
    case (.readAll(let patterns), _): query = .readAll(ours.filter { $0.isSelected(by: patterns) })
    case (_, "GetNameOwner") where isAboutPortal: query = .portalOwner
    case (_, "NameHasOwner") where isAboutPortal: query = .isPortalRunning
    case (_, "StartServiceByName") where isAboutPortal: query = .startPortal
    default: return
    }
    if queries.count == Self.queryLimit { queries.removeFirst() }
    queries.append((call.serial, query))
  }

  /// Nil leaves the reply as it is.
  private mutating func answer(_ reply: Message) -> [UInt8]? {
    guard let index = queries.firstIndex(where: { $0.serial == reply.replySerial }) else {
      return nil
    }
    let original = try? reply.result.get().first
    var sender = reply.sender
    let value: Value
    switch queries.remove(at: index).query {
    case .portalOwner:
      portal = original?.busName
      guard portal == nil, let standIn = poseAsPortal() else { return nil }
      value = .string(standIn.description)
    case .startPortal:
      // GDBus gives up on a portal that fails to start, and would never ask for the scheme.
      guard reply.kind == .error, !view.settings.isEmpty else { return nil }
      value = .uint32(2)  // Already running.
    case .isPortalRunning:
      guard original == .bool(false), !view.settings.isEmpty else { return nil }
      value = .bool(true)
    case .read(let setting, let isDoublyWrapped):
      guard let ours = view[setting] else { return nil }
      value = SettingsCall.result(ours, isDoublyWrapped: isDoublyWrapped)
      sender = noteRead(from: sender)
    case .readAll(let settings):
      let ours = view.settings.filter { settings.contains($0.setting) }
      guard !ours.isEmpty, original == nil || reply.signature == "a{sa{sv}}" else { return nil }
      value = ours.reduce(original ?? .dictionary(of: "a{sv}", [])) {
        $0.setting($1.setting, to: $1.value)
      }
      sender = noteRead(from: sender)
    }
    return try? Message.reply(.success([value]), to: reply.replySerial, of: reply.destination)
      .wire(from: sender, serial: reply.serial)
  }

  /// Returns the name under which to answer.
  private mutating func noteRead(from sender: BusName?) -> BusName? {
    // Plain GTK 4 applies the value only on a signal, so one follows the first read.
    if !hasRead {
      hasRead = true
      told = []
    }
    if sender?.isUnique == true { portal = sender }
    return portalName ?? sender
  }

  private mutating func filter(_ signal: Message, _ arguments: [Value]) -> [UInt8]? {
    if signal.member == "SettingChanged" {
      // The daemon hears of the same change, and a signal of ours follows if it matters.
      return view[Setting(arguments: arguments)] == nil ? nil : []
    }
    guard signal.sender == Endpoint.bus.name, signal.signature == "sss",
      arguments[0] == .string(Endpoint.portal.name.description)
    else { return nil }
    portal = arguments[2].busName
    guard portal == nil, let standIn = poseAsPortal() else { return nil }
    return try? Message.signal(
      .bus, "NameOwnerChanged", [arguments[0], arguments[1], .string(standIn.description)]
    ).wire(from: signal.sender, serial: signal.serial)
  }

  private mutating func poseAsPortal() -> BusName? {
    if !view.settings.isEmpty { portal = view.standIn }
    return portal
  }
}

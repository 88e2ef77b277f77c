import DBus
import DuskBus

/// Answers the apps' calls to Settings, or lets the portal's answers through. It does no I/O.
///
/// A call whose answer may be the portal's goes on to the portal, so that the portal gets its calls
/// in order and works on it meanwhile. Its reply is judged when it comes: by then the setting may
/// have become ours, and the portal's value would undo our signal.
struct SettingsResponder {
  /// How long a call waits to be identified, and `ReadAll` for the portal's other keys.
  private static let patience = Duration.seconds(1)
  private static let callsPerCaller = 1024

  var listeners = Listeners()
  var outgoing = OwnMessages()
  /// Until the front has attached or stood down for the first time.
  private(set) var isAwaitingTable = true
  private var pending: [BusName: [PendingCall]] = [:]

  var isIdle: Bool { pending.isEmpty }

  /// A caller's calls are in the order of their deadlines.
  var nextDeadline: Duration? {
    pending.values.lazy.compactMap { $0.lazy.compactMap(\.deadline).first }.min()
  }

  /// Whether the portal's own value must be kept from the apps.
  func overrides(_ setting: Setting) -> Bool {
    (isAwaitingTable ? CallerRecord.settings : listeners.table.overriddenSettings).contains(setting)
  }

  mutating func adopt(_ table: ViewTable, at now: Duration) {
    isAwaitingTable = false
    listeners.adopt(table)
    review(at: now)
  }

  mutating func identified(_ caller: BusName, as identity: CallerIdentity, at now: Duration) {
    listeners.identified(caller, as: identity)
    review(caller, at: now)
  }

  /// Returns whether the portal should get the call.
  mutating func receive(
    _ call: SettingsCall, serial: UInt32, from caller: BusName, at now: Duration
  ) -> Bool {
    guard !listeners.bypasses(caller) else { return true }
    let table = listeners.table
    let settings = call.selection(overridden: table.overriddenSettings)
    listeners.asked(for: settings, by: caller)
    guard !settings.isEmpty || isAwaitingTable || table.suppliesSettings else { return true }
    let call = PendingCall(
      call, serial: serial, settings: settings,
      hasScheme: table.overriddenSettings.contains(.colorScheme), deadline: now + Self.patience)
    let outcome = outcome(of: call, from: caller)
    if case .answer(let reply) = outcome {
      answer(call, of: caller, with: reply)
      return false
    }
    guard pending[caller, default: []].count < Self.callsPerCaller else {
      if outcome == .pass { return true }
      let refusal = BusError(
        .limitsExceeded, "\(Self.callsPerCaller) reads of yours are waiting; try again later")
      outgoing.post(try? .reply(.failure(refusal), to: serial, of: caller))
      return false
    }
    pending[caller, default: []].append(call)
    return !call.isWithheld
  }

  func awaitsReply(to serial: UInt32, of caller: BusName) -> Bool {
    pending[caller]?.contains { $0.serial == serial } == true
  }

  /// Takes the portal's reply to a call for which `awaitsReply` was true.
  mutating func receiveReply(_ bytes: [UInt8], to serial: UInt32, of caller: BusName) {
    guard let index = pending[caller]?.firstIndex(where: { $0.serial == serial }),
      var call = pending[caller]?.remove(at: index)
    else { return }
    if case .answered = call.stage {
      if call.isReadAll { signalLateSettings(in: bytes, of: call, to: caller) }
    } else {
      call.stage = .replied(bytes)
      if let waiting = advance(call, from: caller) { pending[caller]?.insert(waiting, at: index) }
    }
    if pending[caller]?.isEmpty == true { pending[caller] = nil }
  }

  /// A reply that is held back would otherwise undo this signal.
  mutating func portalSignalled(_ setting: Setting, _ value: Value) {
    for (caller, calls) in pending {
      for index in calls.indices { pending[caller]?[index].portalSignalled(setting, value) }
    }
  }

  /// Answers whatever can be answered now. Returns whether a call ran out of time.
  @discardableResult
  mutating func review(at now: Duration) -> Bool {
    let hasExpired = nextDeadline.map { $0 <= now } == true
    for caller in Array(pending.keys) { review(caller, at: now) }
    return hasExpired
  }

  mutating func left(_ caller: BusName) {
    pending[caller] = nil
    listeners.left(caller)
  }

  /// The replies so far, and then the signals that are due.
  mutating func takeMessages() -> [UInt8] {
    for due in listeners.takeSignals() { signal(due.setting, due.value, to: due.destination) }
    return outgoing.take()
  }

  private mutating func review(_ caller: BusName, at now: Duration) {
    var waiting: [PendingCall] = []
    for var call in pending[caller] ?? [] {
      if let deadline = call.deadline, deadline <= now { call.deadline = nil }
      if let still = advance(call, from: caller) { waiting.append(still) }
    }
    pending[caller] = waiting.isEmpty ? nil : waiting
  }

  /// Returns the call if it still has to be kept.
  private mutating func advance(_ call: PendingCall, from caller: BusName) -> PendingCall? {
    if case .answered = call.stage { return call }
    switch (outcome(of: call, from: caller), call.stage) {
    case (.pass, .replied(let bytes)):
      noteRead(call, by: caller)
      outgoing.post(wire: bytes)
      return nil
    case (.wait, _), (.pass, _):
      return call
    case (.answer(let reply), let stage):
      answer(call, of: caller, with: reply)
      guard case .atPortal = stage else { return nil }
      var answered = call
      answered.stage = .answered
      answered.deadline = nil
      return answered
    }
  }

  private mutating func answer(_ call: PendingCall, of caller: BusName, with reply: Reply) {
    noteRead(call, by: caller)
    outgoing.post(try? .reply(reply, to: call.serial, of: caller))
  }

  /// The table may be behind the portal. The caller then has a value of which it knows nothing.
  private mutating func noteRead(_ call: PendingCall, by caller: BusName) {
    listeners.hasRead(call.settings, caller)
    for setting in call.settings where setting != .colorScheme && overrides(setting) {
      guard let told = call.portalsValue(of: setting),
        let known = listeners.table.originals[setting]
      else { continue }
      if told != known { listeners.markUnknown(setting, caller) }
    }
  }

  private mutating func outcome(of call: PendingCall, from caller: BusName) -> PendingCall.Outcome {
    let isOverdue = call.deadline == nil
    if isAwaitingTable, !isOverdue {
      // Only an error would be replaced, where the portal has no Settings at all.
      if call.settings.isEmpty, case .replied(let bytes) = call.stage,
        Message(wire: bytes)?.kind == .reply
      {
        return .pass
      }
      return .wait
    }
    guard let ours = listeners.view(of: call.settings, for: caller, guessing: isOverdue) else {
      return .wait
    }
    return call.outcome(ours: ours, in: listeners.table)
  }

  /// So that an app which starts while a backend hangs still gets its fonts.
  private mutating func signalLateSettings(
    in reply: [UInt8], of call: PendingCall, to caller: BusName
  ) {
    let ours = listeners.view(of: call.settings, for: caller, guessing: true) ?? [:]
    for (namespace, keys) in PendingCall.settings(in: reply)?.pairs ?? [] {
      for (key, value) in keys.pairs {
        let setting = Setting(namespace, key)
        guard ours[setting] == nil, case .variant(let inner) = value else { continue }
        if overrides(setting), listeners.table.originals[setting] != nil {
          listeners.markUnknown(setting, caller)
        } else {
          signal(setting, inner, to: caller)
        }
      }
    }
  }

  private mutating func signal(_ setting: Setting, _ value: Value, to destination: BusName?) {
    let arguments = setting.arguments(with: value)
    outgoing.post(try? .signal(.portal, "SettingChanged", arguments, to: destination))
  }
}

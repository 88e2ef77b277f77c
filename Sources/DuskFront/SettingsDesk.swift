import DBus
import DuskBus

/// Answers the apps' calls to Settings, or lets the portal's answers through. It does no I/O.
///
/// A call whose answer may be the portal's goes on to the portal, so that the portal gets its calls
/// in order and works on it meanwhile. It is the reply that waits.
struct SettingsDesk {
  /// How long a call waits to be identified, and `ReadAll` for the portal's other keys.
  private static let patience = Duration.seconds(1)
  private static let callsPerCaller = 1024
  /// Those that may turn out to be ours while the daemon has not spoken.
  private static let expectedSettings: Set<Setting> = [.colorScheme, .gtkTheme]

  var audience = Audience()
  var postbag = Postbag()
  /// Whether the daemon's first table is on its way.
  var isAwaitingTable = true
  private var pending: [BusName: [PendingCall]] = [:]

  var isIdle: Bool { pending.isEmpty }

  var nextDeadline: Duration? { pending.values.lazy.joined().compactMap(\.deadline).min() }

  var settingsOfInterest: Set<Setting> {
    isAwaitingTable ? Self.expectedSettings : audience.table.overriddenSettings
  }

  /// Returns whether the portal should get the call.
  mutating func receive(
    _ call: SettingsCall, serial: UInt32, from caller: BusName, at now: Duration
  ) -> Bool {
    guard !audience.bypasses(caller) else { return true }
    audience.asked(for: call.selection(from: CallerRecord.settings), by: caller)
    let settings = call.selection(from: settingsOfInterest)
    guard !settings.isEmpty || isAwaitingTable || audience.table.suppliesSettings else {
      return true
    }
    let call = PendingCall(
      call, serial: serial, settings: settings, hasScheme: !isAwaitingTable && !settings.isEmpty,
      deadline: now + Self.patience)
    switch outcome(of: call, from: caller) {
    case .pass:
      return true
    case .answer(let reply):
      postbag.post(try? .reply(reply, to: serial, of: caller))
      return false
    case .wait where pending[caller, default: []].count < Self.callsPerCaller:
      pending[caller, default: []].append(call)
      return call.isForPortal
    case .wait:
      let refusal = BusError(
        .limitsExceeded, "\(Self.callsPerCaller) reads of yours are waiting; try again later")
      postbag.post(try? .reply(.failure(refusal), to: serial, of: caller))
      return false
    }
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
      if call.isReadAll { signalLateSettings(in: bytes, except: call.settings, to: caller) }
    } else {
      call.stage = .replied(bytes)
      if let waiting = advance(call, from: caller) { pending[caller]?.insert(waiting, at: index) }
    }
    if pending[caller]?.isEmpty == true { pending[caller] = nil }
  }

  /// Answers whatever can be answered now. Returns whether a call ran out of time.
  @discardableResult
  mutating func review(at now: Duration) -> Bool {
    var hasExpired = false
    for (caller, calls) in pending {
      var waiting: [PendingCall] = []
      for var call in calls {
        if let deadline = call.deadline, deadline <= now {
          call.deadline = nil
          hasExpired = true
        }
        if let still = advance(call, from: caller) { waiting.append(still) }
      }
      pending[caller] = waiting.isEmpty ? nil : waiting
    }
    return hasExpired
  }

  mutating func left(_ caller: BusName) {
    pending[caller] = nil
    audience.left(caller)
  }

  mutating func signal(_ setting: Setting, _ value: Value, to destination: BusName?) {
    let arguments = setting.arguments + [.variant(value)]
    postbag.post(try? .signal(.portal, "SettingChanged", arguments, to: destination))
  }

  /// Returns the call if it still has to be kept.
  private mutating func advance(_ call: PendingCall, from caller: BusName) -> PendingCall? {
    if case .answered = call.stage { return call }
    switch (outcome(of: call, from: caller), call.stage) {
    case (.wait, _):
      return call
    case (.pass, .replied(let bytes)):
      postbag.post(wire: bytes)
      return nil
    case (.pass, _):
      return nil
    case (.answer(let reply), let stage):
      postbag.post(try? .reply(reply, to: call.serial, of: caller))
      if case .replied = stage { return nil }
      var answered = call
      answered.stage = .answered
      answered.deadline = nil
      return answered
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
    guard let ours = audience.read(call.settings, by: caller, guessing: isOverdue) else {
      return .wait
    }
    return call.outcome(ours: ours, in: audience.table)
  }

  /// So that an app which starts while a backend hangs still gets its fonts.
  private mutating func signalLateSettings(
    in reply: [UInt8], except ours: [Setting], to caller: BusName
  ) {
    for (namespace, keys) in PendingCall.settings(in: reply)?.pairs ?? [] {
      for (key, value) in keys.pairs where !ours.contains(Setting(namespace, key)) {
        if case .variant(let inner) = value { signal(Setting(namespace, key), inner, to: caller) }
      }
    }
  }
}

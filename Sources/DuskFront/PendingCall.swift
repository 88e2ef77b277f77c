import DBus
import DuskBus

/// A `SettingsCall` that waits for the portal's reply, for its caller's identity, or for both.
struct PendingCall {
  enum Stage {
    /// We are certain to answer, so the portal is spared the call.
    case withheld
    case atPortal
    /// The portal has answered, with these bytes.
    case replied([UInt8])
    /// We have answered, so the portal's reply must not reach the caller.
    case answered
  }

  enum Outcome: Equatable {
    case wait
    /// The portal's reply stands.
    case pass
    case answer(Reply)
  }

  /// The version of the interface that has `ReadOne`.
  private static let suppliedVersion = Value.uint32(2)

  let serial: UInt32
  /// Only what is needed later, since the patterns of a `ReadAll` may be huge.
  private let call: SettingsCall
  /// The settings asked for that are ours, or may be by the time of the reply.
  let settings: [Setting]
  /// Nil once it has passed.
  var deadline: Duration?
  var stage = Stage.atPortal
  /// What the portal has signalled while we held its reply back.
  private var newerValues = SettingsView()

  /// `hasScheme`: the table in force has a scheme for every caller.
  init(
    _ call: SettingsCall, serial: UInt32, settings: [Setting], hasScheme: Bool, deadline: Duration
  ) {
    self.call = if case .readAll = call { .readAll(patterns: []) } else { call }
    self.serial = serial
    self.settings = settings
    self.deadline = deadline
    if case .read(let setting, _) = call,
      setting.isFrontsOwn || setting == .colorScheme && hasScheme
    {
      stage = .withheld
    }
  }

  var isWithheld: Bool { if case .withheld = stage { true } else { false } }
  var isReadAll: Bool { if case .readAll = call { true } else { false } }

  mutating func portalSignalled(_ setting: Setting, _ value: Value) {
    if case .replied = stage { newerValues[setting] = value }
  }

  /// `ours` is what the caller gets from us of `settings`.
  func outcome(ours: SettingsView, in table: ViewTable) -> Outcome {
    let suppliesSettings = table.suppliesSettings
    switch call {
    case .read(let setting, let isDoublyWrapped):
      let portals = isWithheld ? table.originals[setting] : newerValues[setting]
      guard let value = ours[setting] ?? portals else {
        return suppliesSettings || isWithheld ? .answer(.failure(.noSuchSetting)) : .pass
      }
      return .answer(.success([.variant(isDoublyWrapped ? .variant(value) : value)]))
    case .readAll:
      guard !ours.isEmpty || !newerValues.isEmpty || suppliesSettings else { return .pass }
      var all = Value.dictionary(of: "a{sv}", [])
      if case .replied(let bytes) = stage {
        all = Self.settings(in: bytes) ?? all
        for (setting, value) in newerValues where all[setting.namespace]?[setting.key] != nil {
          all = all.setting(setting, to: value)
        }
      } else if !suppliesSettings, deadline != nil || ours[.colorScheme] == nil {
        // Only the scheme is worth answering without the other keys.
        return .wait
      }
      return .answer(.success([ours.reduce(all) { $0.setting($1.key, to: $1.value) }]))
    case .version(let amongAllProperties):
      guard suppliesSettings else { return .pass }
      let version = Self.suppliedVersion
      return .answer(
        .success([amongAllProperties ? .variants([("version", version)]) : .variant(version)]))
    }
  }

  /// What the portal's reply says of one of `settings`. Nil if there is no reply, or no such value.
  func portalsValue(of setting: Setting) -> Value? {
    guard case .replied(let bytes) = stage else { return nil }
    guard !isReadAll else { return Self.settings(in: bytes)?[setting.namespace]?[setting.key] }
    return try? Message(wire: bytes)?.result.get().first?.unwrapped
  }

  /// From a reply to `ReadAll`.
  static func settings(in reply: [UInt8]) -> Value? {
    guard let message = Message(wire: reply), message.signature == "a{sa{sv}}" else { return nil }
    return try? message.result.get().first
  }
}

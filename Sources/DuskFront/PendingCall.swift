import DBus
import DuskBus

/// A `SettingsCall` that waits for the portal's reply, for its caller's identity, or for both.
struct PendingCall {
  enum Stage {
    case waiting
    /// The portal has answered, with these bytes.
    case replied([UInt8])
    /// We have answered, so the portal's reply must not reach the caller.
    case answered
  }

  enum Outcome {
    case wait
    /// The portal's reply stands, whether or not it has come.
    case pass
    case answer(Reply)
  }

  /// The version of the interface that has `ReadOne`.
  private static let suppliedVersion = Value.uint32(2)

  let serial: UInt32
  /// Only what is needed later, since the patterns of a `ReadAll` may be huge.
  private let call: SettingsCall
  /// The settings asked for that may be ours.
  let settings: [Setting]
  /// Otherwise it is certain that we answer, and the portal is spared the call.
  let isForPortal: Bool
  /// Nil once it has passed.
  var deadline: Duration?
  var stage = Stage.waiting

  init(
    _ call: SettingsCall, serial: UInt32, settings: [Setting], hasScheme: Bool, deadline: Duration
  ) {
    self.call = if case .readAll = call { .readAll(patterns: []) } else { call }
    self.serial = serial
    self.settings = settings
    self.deadline = deadline
    if case .read(let setting, _) = call {
      isForPortal = setting != .paint && !(setting == .colorScheme && hasScheme)
    } else {
      isForPortal = true
    }
    if !isForPortal { stage = .replied([]) }
  }

  var isReadAll: Bool { if case .readAll = call { true } else { false } }

  /// `ours` is what the caller gets from us of `settings`.
  func outcome(ours: SettingsView, in table: ViewTable) -> Outcome {
    let suppliesSettings = table.suppliesSettings
    switch call {
    case .read(let setting, let isDoublyWrapped):
      guard let value = ours[setting] ?? (isForPortal ? nil : table.originals[setting]) else {
        return suppliesSettings || !isForPortal ? .answer(.failure(.noSuchSetting)) : .pass
      }
      return .answer(.success([isDoublyWrapped ? .variant(.variant(value)) : .variant(value)]))
    case .readAll:
      guard !ours.isEmpty || suppliesSettings else { return .pass }
      var all = Value.dictionary(of: "a{sv}", [])
      if case .replied(let bytes) = stage {
        all = Self.settings(in: bytes) ?? all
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

  /// From a reply to `ReadAll`.
  static func settings(in reply: [UInt8]) -> Value? {
    guard let message = Message(wire: reply), message.signature == "a{sa{sv}}" else { return nil }
    return try? message.result.get().first
  }
}

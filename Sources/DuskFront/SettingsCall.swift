import DBus
import DuskBus

/// A call to the portal that the front may have to answer.
enum SettingsCall {
  /// `Read` wraps its value in two variants, and `ReadOne` in one.
  case read(Setting, isDoublyWrapped: Bool)
  case readAll(patterns: [Value])
  case version(amongAllProperties: Bool)

  init?(_ call: Message, _ arguments: [Value]) {
    let settingsInterface = Value.string(Endpoint.portal.interface.description)
    let member = call.member?.description
    switch (member, call.signature) {
    case ("Read", "ss"), ("ReadOne", "ss"):
      guard let setting = Setting(arguments: arguments) else { return nil }
      self = .read(setting, isDoublyWrapped: member == "Read")
    case ("ReadAll", "as"):
      self = .readAll(patterns: arguments[0].elements)
    case ("Get", "ss") where arguments == [settingsInterface, .string("version")]:
      self = .version(amongAllProperties: false)
    case ("GetAll", "s") where arguments == [settingsInterface]:
      self = .version(amongAllProperties: true)
    default:
      return nil
    }
  }

  /// Those that it asks for, of the settings that the front records or overrides.
  func selection(overridden: Set<Setting>) -> [Setting] {
    switch self {
    case .read(let setting, _):
      CallerRecord.settings.contains(setting) || overridden.contains(setting) ? [setting] : []
    case .readAll(let patterns):
      CallerRecord.settings.union(overridden).filter {
        !$0.isFrontsOwn && $0.isSelected(by: patterns)
      }
    case .version: []
    }
  }
}

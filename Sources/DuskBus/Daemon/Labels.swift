import DuskCore
import Linux

extension Mode {
  /// The order of every picker but the tray's.
  package static let pickerOrder: [Mode] = [.follow, .light, .dark]

  package var label: String {
    switch self {
    case .follow: translated("Follow System")
    case .dark: translated("Dark")
    case .light: translated("Light")
    }
  }
}

extension Inversion {
  package static var label: String { translated("Flip by Inverting Colours") }
}

extension State {
  /// One line on what decides the session's scheme, and until when.
  package var explanation: String {
    let end = source == .override ? overrideUntil : nextTransition
    let time = end.map { WallClock.format($0, $0 - WallClock.now < Zone.day ? "%R" : "%a %F %R") }
    let values = ["scheme": Mode(scheme).label, "time": time ?? ""]
    return switch (source, time) {
    // Translators: {scheme} is Light or Dark.
    case (.override, nil): translated("{scheme}, by your choice", values)
    // The schedule may go on with the same scheme.
    case (.override, _) where overrideUntil == nextTransition:
      translated("{scheme}, by your choice; from {time}, by the schedule", values)
    case (.override, _): translated("{scheme} until {time}, by your choice", values)
    case (.battery, _): translated("{scheme}, while on battery", values)
    case (.schedule, nil): translated("{scheme}, by the schedule", values)
    case (.schedule, _): translated("{scheme} until {time}, by the schedule", values)
    default: translated("{scheme}, as the desktop is set", values)
    }
  }
}

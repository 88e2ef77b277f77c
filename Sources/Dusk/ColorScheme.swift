import DuskCore

/// What an app shows: the outcome of its mode, the session's, the schedule and the desktop.
public enum ColorScheme: String, CaseIterable, Codable, Sendable {
  case dark
  case light

  init(_ scheme: Scheme) { self = scheme == .dark ? .dark : .light }
}

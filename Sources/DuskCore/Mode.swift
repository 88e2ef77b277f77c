import Linux

/// What an app shows.
package enum Scheme: String, CaseIterable, Transferable {
  case dark, light

  package var opposite: Scheme { self == .dark ? .light : .dark }
}

/// What the user chose.
package enum Mode: String, CaseIterable, Sendable {
  case follow, dark, light

  package init(_ scheme: Scheme?) {
    switch scheme {
    case nil: self = .follow
    case .dark: self = .dark
    case .light: self = .light
    }
  }

  /// The one parser for modes, wherever they come from.
  package init(parsing text: String) throws(InputError) {
    switch text.trimmed.asciiLowercased {
    case "follow", "system", "auto", "default", "0": self = .follow
    case "dark", "prefer-dark", "1": self = .dark
    case "light", "prefer-light", "2": self = .light
    default: throw InputError("\(text.quoted) is not a mode; use follow, dark or light")
    }
  }

  package var scheme: Scheme? {
    switch self {
    case .follow: nil
    case .dark: .dark
    case .light: .light
    }
  }

  /// Always in English, as released. The window and the menus show `label`.
  package var title: String {
    switch self {
    case .follow: "Follow System"
    case .dark: "Dark"
    case .light: "Light"
    }
  }

  /// A name from the freedesktop Icon Naming Specification.
  package var iconName: String {
    switch self {
    case .follow: "computer-symbolic"
    case .dark: "weather-clear-night-symbolic"
    case .light: "weather-clear-symbolic"
    }
  }
}

/// The desktop's own setting.
package enum SystemScheme: String, CaseIterable, Transferable {
  case noPreference = "no-preference"
  case dark, light

  package init(portalValue: UInt32) {
    switch portalValue {
    case 1: self = .dark
    case 2: self = .light
    default: self = .noPreference
    }
  }

  package var portalValue: UInt32 {
    switch self {
    case .noPreference: 0
    case .dark: 1
    case .light: 2
    }
  }

  package var scheme: Scheme? { Scheme(rawValue: rawValue) }

  /// What the desktop itself looks like.
  package var side: Scheme { scheme ?? .light }
}

import Linux

/// What a setting of the desktop is for. They are written in this order, since a global theme sets
/// several of the others.
package enum Role: String, CaseIterable, Transferable {
  case globalTheme = "global-theme"
  /// The user's fonts and styles, which applying a global theme takes away.
  case style
  /// The desktop's own light and dark switch.
  case scheme
  case colors
  case gtkTheme = "gtk-theme"
  case iconTheme = "icon-theme"
  case frameTheme = "frame-theme"
  case panelTheme = "panel-theme"
  case cursorTheme = "cursor-theme"
  case wallpaper

  /// Whether a value suits only light or only dark. The user's change of any other role holds for
  /// both.
  package var hasSide: Bool { ![.style, .cursorTheme, .wallpaper].contains(self) }

  /// Whether its values are themes, which may come in a light and a dark variant.
  package var hasVariants: Bool { hasSide && self != .globalTheme && self != .scheme }

  /// Many a light look has a dark panel or dark frames on purpose.
  package var isTrim: Bool { self == .frameTheme || self == .panelTheme }

  package var title: String {
    switch self {
    case .globalTheme: "global theme"
    case .style: "choice of fonts and styles"
    case .scheme: "light and dark setting"
    case .colors: "colour scheme"
    case .gtkTheme: "GTK theme"
    case .iconTheme: "icon theme"
    case .frameTheme: "theme of window frames"
    case .panelTheme: "panel's theme"
    case .cursorTheme: "cursor theme"
    case .wallpaper: "wallpaper"
    }
  }
}

/// What the desktop has stored for one role.
package struct RoleValue: Equatable, Sendable {
  private static let unknownKeys = "by-name"

  /// What is in effect, as the desktop's tools call it. It may no longer be installed.
  package var name: String
  /// The exact values, by where they are stored. A key that is not set is not here.
  package var keys: [String: String]
  /// The same for the places to which the desktop copies them by itself.
  package var copies: [String: String] = [:]
  /// What the desktop is on. Only the one role that decides this has it.
  package var scheme: SystemScheme?
  /// The accent colour that the desktop has worked into the keys. Empty for none.
  package var accent = ""

  package init(name: String, keys: [String: String], scheme: SystemScheme? = nil) {
    self.name = name
    self.keys = keys
    self.scheme = scheme
  }

  /// A theme that has yet to be shown, so that its keys are not known.
  package init(named name: String, scheme: SystemScheme?) {
    self.init(name: name, keys: [Self.unknownKeys: name], scheme: scheme)
  }

  package var isKnownByNameAlone: Bool { keys[Self.unknownKeys] != nil }
  package var isHighContrast: Bool { name.namesHighContrast }

  var withoutCopies: RoleValue {
    var value = self
    value.copies = [:]
    return value
  }

  /// By the keys; or by the name, where those are not known or are of an earlier accent.
  package func isShown(by shown: RoleValue) -> Bool {
    let goesByName = isKnownByNameAlone || accent != shown.accent
    return keys == shown.keys || goesByName && name == shown.name && scheme == shown.scheme
  }
}

extension String {
  /// Such a theme is a need, and not a taste.
  package var namesHighContrast: Bool { asciiLowercased.contains(text: "contrast") }
}

package typealias Look = [Role: RoleValue]
/// The names in duskd.conf.
package typealias ConfiguredLooks = [Scheme: [Role: String]]

extension Look {
  package var scheme: SystemScheme { values.lazy.compactMap(\.scheme).first ?? .noPreference }
  package var side: Scheme { scheme.side }

  /// A second switch, which the portal reads and duskd never writes, as on Mint's Xfce and MATE.
  package var usersSwitch: SystemScheme? {
    get { self[.scheme]?.copies["users-switch"].flatMap(SystemScheme.init(rawValue:)) }
    set { self[.scheme]?.copies["users-switch"] = newValue?.rawValue }
  }
}

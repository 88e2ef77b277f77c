import DBus
import DuskApps
import DuskBus
import DuskCore
import DuskDesktop

/// Decides what each kind of caller sees of the portal. It does no I/O.
package struct CallerViews {
  static let nothingToPaint = Value.dictionary(of: "s", [])

  private let layers: Layers
  private let look: DesktopLook

  package init(_ layers: Layers, _ look: DesktopLook) {
    self.layers = layers
    self.look = look
  }

  package var all: [String: [Mode: SettingsView]] {
    var views: [String: [Mode: SettingsView]] = [:]
    for kind in CallerKind.allCases {
      for mode in Mode.allCases {
        views[kind.rawValue, default: [:]][mode] = view(for: kind, in: mode)
      }
    }
    return views
  }

  package func view(for kind: CallerKind, in mode: Mode) -> SettingsView {
    let state = layers.state(ofAppIn: mode)
    var view: SettingsView = [
      .colorScheme: .uint32(state.portalValue), .paint: Self.nothingToPaint,
    ]
    let hasPreference = state.portalValue != SystemScheme.noPreference.portalValue
    guard hasPreference, kind != .desktop, state.scheme != schemeFromDesktop(for: kind, in: state)
    else {
      return view
    }
    view[.paint] = .dictionary(
      of: "s",
      [
        ("scheme", .string(state.scheme.rawValue)),
        ("colors", .string(look.colors[state.scheme]?.path ?? "")),
      ])
    if let theme = gtkTheme(for: kind, in: state.scheme), theme != look.gtkTheme {
      view[.gtkTheme] = .string(theme)
    }
    return view
  }

  private func gtkTheme(for kind: CallerKind, in scheme: Scheme) -> String? {
    guard kind.isThemed, let theme = look.gtkThemes[scheme] else { return nil }
    return scheme == .light && kind != .themed ? look.surelyLightGTKTheme : theme
  }

  private func schemeFromDesktop(for kind: CallerKind, in state: State) -> Scheme? {
    guard let painted = look.painted else { return nil }
    if !look.hasBreeze, kind == .app || kind.isThemed {
      // Plasma has no "no preference", so a dark theme beside its light colours is left to the user.
      let isUsersOwn = state.isLeftToSystem && painted == .light
      return isUsersOwn && look.gtkThemes[.light] != look.gtkTheme ? .light : nil
    }
    switch kind {
    case .app, .desktop: return painted
    case .kde:
      // Told too late, a pinned app would flash. Its adapter paints only once the colours are wrong.
      return state.appOverride == .follow ? painted : nil
    case .plainQt, .themedForGood: return nil
    case .themed: return .light
    case .themedFromDark: return .dark
    }
  }
}

import DBus
import DuskApps
import DuskBus
import DuskCore
import Linux

/// Decides what each kind of caller sees of the portal. It does no I/O.
struct CallerViews {
  static let nothingToPaint = Value.dictionary(of: "s", [])
  /// A program with no entry may only render to files, so these have a second view for it.
  private static let kindsWithAdapters: [CallerKind] = [.app, .kde, .plainQt, .gtk4]
  private static let unlistedSuffix = "+unlisted"

  let layers: Layers
  let look: AppLooks
  /// Whether the user has a light theme for such a terminal, and no third.
  var terminalsNeedPreference = false

  /// The name under which the front finds a caller's views.
  static func name(of kind: CallerKind, isListed: Bool) -> String {
    kind.rawValue + (isListed || !kindsWithAdapters.contains(kind) ? "" : unlistedSuffix)
  }

  static func kind(named name: String) -> CallerKind? {
    CallerKind(rawValue: name.before(suffix: unlistedSuffix) ?? name)
  }

  /// Without those that are the same as an ordinary app's, which the front falls back to.
  var all: [String: [Mode: SettingsView]] {
    var views: [String: [Mode: SettingsView]] = [:]
    for kind in CallerKind.allCases {
      var modes: [Mode: SettingsView] = [:]
      for mode in Mode.allCases { modes[mode] = view(for: kind, in: mode) }
      views[kind.rawValue] = modes
      guard Self.kindsWithAdapters.contains(kind) else { continue }
      // An override of its own says that it is an app.
      modes[.follow] = view(for: kind, in: .follow, fromFirstWindow: true)
      views[Self.name(of: kind, isListed: false)] = modes
    }
    let usual = CallerIdentity.anonymous.kind
    return views.filter { $0 == usual || $1 != views[usual] }
  }

  func view(for kind: CallerKind, in mode: Mode, fromFirstWindow: Bool = false) -> SettingsView {
    let state = layers.state(ofAppIn: mode)
    if kind == .threeWayTerminal, terminalsNeedPreference {
      return view(for: .app, in: Mode(state.scheme))
    }
    var view: SettingsView = [
      .colorScheme: .uint32(state.portalValue), .paint: Self.nothingToPaint,
    ]
    let hasPreference = state.portalValue != SystemScheme.noPreference.portalValue
    guard hasPreference, kind != .desktop else { return view }
    let needsColors = state.scheme != schemeFromDesktop(for: kind, in: state)
    // A desktop's own dark colours come without icons to match.
    let needsIcons = needsColors || state.scheme == .dark
    var order = PaintOrder()
    if needsColors { order.addColors(state.scheme, of: look) }
    if needsIcons { order.addIcons(state.scheme, of: look) }
    if mode == .follow, kind == .kde || kind == .plainQt { order.waitForFirstWidget() }
    if fromFirstWindow { order.waitForFirstWindow() }
    view[.paint] = order.value
    guard kind.isThemed else { return view }
    // A pinned app gets its themes from us in any case, or the desktop's next would flash in it.
    let isPinned = mode != .follow
    if needsColors, let theme = gtkTheme(for: kind, in: state.scheme),
      theme != look.gtkTheme || isPinned
    {
      view[.gtkTheme] = .string(theme)
    }
    if needsIcons || isPinned, let icons = look.iconThemes[state.scheme],
      icons != look.iconTheme || isPinned
    {
      view[.iconTheme] = .string(icons)
    }
    return view
  }

  private func gtkTheme(for kind: CallerKind, in scheme: Scheme) -> String? {
    guard let theme = look.gtkThemes[scheme] else { return nil }
    return scheme == .light && kind != .themed ? look.gtkThemeWithoutDarkVariant : theme
  }

  /// The scheme that the desktop gives such a caller by itself, so that it needs no paint for it.
  private func schemeFromDesktop(for kind: CallerKind, in state: State) -> Scheme? {
    guard let shown = look.paintedScheme else { return nil }
    switch kind {
    case .desktop: return shown
    case .plainQt: return nil
    case .kde:
      // The desktop repaints these before the portal signals. A pinned one therefore always has its
      // paint, and its adapter applies that as soon as the colours turn wrong.
      return state.appOverride == .follow ? shown : nil
    case _ where !look.isGTKThemeRecoloured:
      // The desktop's colours do not reach the other kinds, which have GTK's theme.
      return keepsUsersDarkGTKTheme(in: state) ? .light : nil
    case .app, .threeWayTerminal: return shown
    case .gtk4, .themedWithStaleColors: return nil
    case .themed: return .light
    case .themedFromDark: return .dark
    }
  }

  /// A dark GTK theme under the desktop's light colours is the user's choice. It counts as light
  /// until an override or the schedule asks for light.
  private func keepsUsersDarkGTKTheme(in state: State) -> Bool {
    state.isLeftToSystem && look.paintedScheme == .light && look.gtkThemes[.light] != look.gtkTheme
  }
}

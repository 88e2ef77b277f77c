import DuskBus
import DuskCore
import Linux

/// A desktop on which each role is one stored name, so that a table says nearly all.
protocol PlainDesktop: Desktop {
  func settings() -> [Role: any StoredName]
  /// The role whose value says which side the desktop is on.
  var decidingRole: Role { get }
  /// The themes to try first for one that has no partner. A role without any keeps its own.
  var standIns: [Role: [Scheme: [String]]] { get }
  /// A package that has a dark GTK theme.
  var darkThemePackage: String { get }
}

extension PlainDesktop {
  var darkThemePackage: String { "gnome-themes-extra" }

  /// Beside a theme that is not dark, the key that the portal reads still counts.
  package func systemScheme(of look: Look) -> SystemScheme {
    guard decidingRole != .scheme, look.side != .dark else { return look.scheme }
    let ofGNOME = look[.scheme].map { SystemScheme(colorSchemeKey: $0.name) }
    let schemes = [ofGNOME, look.usersSwitch].compactMap { $0 }
    return schemes.contains(.dark) ? .dark : schemes.first ?? .noPreference
  }

  package func read() throws -> Look {
    var look = try settings().compactMapValues { try $0.read(in: session) }
    guard let name = look[decidingRole]?.name else {
      throw InputError("\(facts.title) has no \(decidingRole.title); is it installed?")
    }
    if decidingRole == .scheme {
      look[.scheme]?.scheme = SystemScheme(colorSchemeKey: name)
    } else if look[decidingRole]?.scheme == nil {
      let isDark = themes.side(of: name, decidingRole) == .dark
      look[decidingRole]?.scheme = isDark ? .dark : .noPreference
    }
    if decidingRole != .scheme, let key = session.gsettings.value(of: .xappColorScheme),
      SettingsBackends.busNames(in: session.environment).first?.hasSuffix(".xapp") == true
    {
      look.usersSwitch = SystemScheme(colorSchemeKey: key.name)
    }
    return look
  }

  package func partner(of own: RoleValue, _ role: Role, for side: Scheme) -> String? {
    guard role != .scheme else { return side.colorSchemeKey(replacing: own.name) }
    guard role.hasSide, own.scheme?.side != side else { return nil }
    if let partner = themes.partner(of: own.name, role, for: side) { return partner }
    // A GTK theme that does not say, or is not installed, looks light.
    guard let names = standIns[role]?[side],
      role != .gtkTheme || side == .dark || themes.side(of: own.name, role) == .dark
    else { return nil }
    let installed =
      names.first { themes.path(of: $0, role) != nil } ?? themes.anyTheme(role, for: side)
    return installed ?? (role.isTrim ? nil : side == .dark ? names.first : names.last)
  }

  package func set(_ role: Role, to name: String, for side: Scheme) throws {
    // GTK 3 has such a theme built in, but not under that name.
    if role == .gtkTheme, name == "Adwaita-dark", session.themes.path(of: name, role) == nil {
      throw InputError("no dark one is installed; the package \(darkThemePackage) has one")
    }
    try settings()[role]?.set(name, in: session)
  }

  package func restore(_ role: Role, to value: RoleValue) throws {
    try settings()[role]?.restore(value, in: session)
  }
}

import DuskBus
import DuskCore
import Linux

/// How a desktop's look is read, switched and put back.
package protocol DesktopLook: Sendable {
  var facts: DesktopFacts { get }
  /// How many it stores: none, one, or one for each side.
  var wallpaperCount: Int { get }
  /// The names of other running switchers that only this desktop can tell of.
  func rivals(in session: DesktopSession) -> [String]
  /// Whether its colours reach the GTK apps that have this theme.
  func recolours(gtkTheme: String) -> Bool
  /// Has the apps that it paints load its colours again.
  func announceColors(in session: DesktopSession)

  /// Where it keeps the themes that are not the same on every desktop.
  func themeKinds(in folders: Folders) -> [Role: ThemeKind]
  /// The scheme that such a look asks of apps.
  func systemScheme(of look: Look, in session: DesktopSession) -> SystemScheme
  /// Every role that it has. It need not be running.
  func read(in session: DesktopSession) throws -> Look
  /// What a role becomes on a side for which the user has chosen nothing. Nil keeps their own.
  func partner(of own: RoleValue, _ role: Role, for side: Scheme, in session: DesktopSession)
    -> String?
  func set(_ role: Role, to name: String, for side: Scheme, in session: DesktopSession) throws
  /// Puts back exactly what `read` gave, whether or not the desktop is running.
  func restore(_ role: Role, to value: RoleValue, in session: DesktopSession) throws
  /// The roles that are written together. It may hold such writes back until the next reading.
  var steps: [[Role]] { get }
  /// Waits a while for it to take in our writes. False if it may yet write an old value back.
  func awaitRest(in session: DesktopSession) -> Bool
  /// The roles that an accessibility setting of the user's decides.
  func reservedRoles(in session: DesktopSession) -> Set<Role>
  /// Where to turn off its own switching by the time of day. Nil unless that is on.
  func automaticSwitching(in session: DesktopSession) -> String?
  /// For an `OwedRestore`: the value of the role that decides the side.
  func value(for system: SystemScheme, colors: String, in session: DesktopSession) -> RoleValue
}

extension DesktopLook {
  package var wallpaperCount: Int { 1 }
  package var steps: [[Role]] { Role.allCases.map { [$0] } }
  package func rivals(in session: DesktopSession) -> [String] { [] }
  package func themeKinds(in folders: Folders) -> [Role: ThemeKind] { [:] }
  package func systemScheme(of look: Look, in session: DesktopSession) -> SystemScheme {
    look.scheme
  }
  package func awaitRest(in session: DesktopSession) -> Bool { true }
  package func recolours(gtkTheme: String) -> Bool { false }
  package func announceColors(in session: DesktopSession) {}
  package func reservedRoles(in session: DesktopSession) -> Set<Role> { [] }
  package func automaticSwitching(in session: DesktopSession) -> String? { nil }

  package func value(for system: SystemScheme, colors: String, in session: DesktopSession)
    -> RoleValue
  {
    let name = system.colorSchemeKey
    return RoleValue(name: name, keys: [GSettingsKey.colorScheme.path: name], scheme: system)
  }
}

import DuskBus
import DuskCore

/// How a desktop's look is read, switched and put back.
package protocol DesktopLook: InSession {
  var facts: DesktopFacts { get }
  /// How many it stores: none, one, or one for each side.
  var wallpaperCount: Int { get }
  /// The picture that such a value of the wallpaper shows on that side.
  func picture(of wallpaper: RoleValue, on side: Scheme) -> String?
  /// Whether its colours reach the GTK apps that have this theme.
  func recolours(gtkTheme: String) -> Bool
  /// Has the apps that it paints load its colours again.
  func announceColors()

  /// Where it keeps the themes that are not the same on every desktop.
  var themeKinds: [Role: ThemeKind] { get }
  /// The scheme that such a look asks of apps.
  func systemScheme(of look: Look) -> SystemScheme
  /// Every role that it has. It need not be running.
  func read() throws -> Look
  /// What a role becomes on a side for which the user has chosen nothing. Nil keeps their own.
  func partner(of own: RoleValue, _ role: Role, for side: Scheme) -> String?
  func set(_ role: Role, to name: String, for side: Scheme) throws
  /// Puts back exactly what `read` gave, whether or not the desktop is running.
  func restore(_ role: Role, to value: RoleValue) throws
  /// The roles that are written together. It may hold such writes back until the next reading.
  var steps: [[Role]] { get }
  /// Waits a while for it to take in our writes. False if it may yet write an old value back.
  func awaitRest() -> Bool
  /// The roles that an accessibility setting of the user's decides.
  func reservedRoles() -> Set<Role>
  /// By the time of day.
  var switchesByItself: Bool { get }
  /// For an `OwedRestore`: the value of the role that decides the side.
  func value(for system: SystemScheme, colors: String) -> RoleValue
}

extension DesktopLook {
  package var wallpaperCount: Int { 1 }
  package func picture(of wallpaper: RoleValue, on side: Scheme) -> String? { wallpaper.name }
  package var steps: [[Role]] { Role.allCases.map { [$0] } }
  package var themeKinds: [Role: ThemeKind] { [:] }
  package var themes: Themes { Themes(folders: session.folders, ownKinds: themeKinds) }
  package func systemScheme(of look: Look) -> SystemScheme { look.scheme }
  package func awaitRest() -> Bool { true }
  package func recolours(gtkTheme: String) -> Bool { false }
  package func announceColors() {}
  package func reservedRoles() -> Set<Role> { [] }
  package var switchesByItself: Bool { false }

  package func value(for system: SystemScheme, colors: String) -> RoleValue {
    let name = system.colorSchemeKey
    return RoleValue(name: name, keys: [GSettingsKey.colorScheme.path: name], scheme: system)
  }
}

import DBus
import DuskCore
import Linux

/// All that duskd knows of one desktop. Outside this folder, only the themes' code names one.
package protocol Desktop: Sendable {
  var title: String { get }
  /// Desktops that keep their look in the same settings share a ledger.
  var ledgerName: String { get }

  /// `names` are those of XDG_CURRENT_DESKTOP, in lowercase.
  func isNamed(in names: [String]) -> Bool
  /// The last parts of the names of the portal's backends that read this desktop's settings.
  var portalBackends: [String] { get }
  /// How to hear of a change in its look, on a desktop that tells the portal nothing.
  var changeNotice: ChangeNotice? { get }
  /// Whether its session is made of systemd's units, and so takes environment.d and starts duskd.
  var isStartedBySystemd: Bool { get }
  var runsAutostartEntries: Bool { get }
  var hasWallpaper: Bool { get }
  /// How the names of its own programs start. They are no apps, and are never painted.
  var programs: [String] { get }
  /// Folders of scripts that it runs at login, under the folder of configuration.
  var loginScriptFolders: [String] { get }
  /// The names of other running switchers that only this desktop can tell of.
  func rivals(in session: DesktopSession) -> [String]

  /// The process of the window that has the focus. Nil if none has.
  func focusedProcess(in session: DesktopSession) throws -> Int32?
  /// Throws if it cannot tell when the user pauses.
  func pauseWaiter(in session: DesktopSession) throws -> PauseWaiter
  var nightLight: NightLight? { get }

  /// Gives it the two keys, unless they are in use, and the windows' menu where it can have one.
  /// Returns what the user should know.
  func addControls(duskctl: String, in session: DesktopSession) throws -> [String]
  /// Takes out our own entries only, whether or not it is running.
  func removeControls(in session: DesktopSession) throws
  /// Those that the user has given to something else, as far as its script cannot tell.
  func shortcutsInUse(in session: DesktopSession) -> Set<Shortcut>
  /// How to add the keys, where duskd cannot.
  func adviceOnShortcuts(in environment: Environment) -> String?
  /// The call that has its script ask for the apps' modes again, if that keeps them.
  var newModesCall: (target: Endpoint, member: MemberName, arguments: [Value])? { get }

  /// Whether it gives its colours to KDE and GTK 3 apps by itself, and has its own Qt platform theme.
  var paintsApps: Bool { get }
  /// Whether its colours reach the GTK apps that have this theme.
  func recolours(gtkTheme: String) -> Bool
  /// Has the apps that it paints load its colours again.
  func announceColors(in session: DesktopSession)

  /// Where it keeps the themes that are not the same on every desktop.
  func themeKinds(in folders: Folders) -> [Role: ThemeKind]
  /// The scheme that such a look asks of apps.
  func systemScheme(of look: Look) -> SystemScheme
  /// Every role that it has. It need not be running.
  func read(in session: DesktopSession) throws -> Look
  /// What a role becomes on a side for which the user has chosen nothing. Nil keeps their own.
  func partner(of own: RoleValue, _ role: Role, for side: Scheme, in session: DesktopSession)
    -> String?
  func set(_ role: Role, to name: String, for side: Scheme, in session: DesktopSession) throws
  /// Puts back exactly what `read` gave, whether or not the desktop is running.
  func restore(_ role: Role, to value: RoleValue, in session: DesktopSession) throws
  /// The roles that an accessibility setting of the user's decides.
  func reservedRoles(in session: DesktopSession) -> Set<Role>
  /// Where to turn off its own switching by the time of day. Nil unless that is on.
  func automaticSwitching(in session: DesktopSession) -> String?
  /// For an `OwedRestore`: the value of the role that decides the side.
  func value(for system: SystemScheme, colors: String, in session: DesktopSession) -> RoleValue
}

package enum ChangeNotice: Sendable {
  case signal(Endpoint, [MemberName], filter: (key: String, value: String))
  /// Relative to the folder of configuration.
  case file(String)
}

extension Desktop {
  package var id: ObjectIdentifier { ObjectIdentifier(Self.self) }
  package var changeNotice: ChangeNotice? { nil }
  package var isStartedBySystemd: Bool { false }
  package var runsAutostartEntries: Bool { true }
  package var hasWallpaper: Bool { true }
  package var nightLight: NightLight? { nil }
  package func addControls(duskctl: String, in session: DesktopSession) throws -> [String] {
    adviceOnShortcuts(in: session.display).map { [$0] } ?? []
  }
  package func removeControls(in session: DesktopSession) throws {}
  package func shortcutsInUse(in session: DesktopSession) -> Set<Shortcut> { [] }
  package func adviceOnShortcuts(in environment: Environment) -> String? { nil }
  package var newModesCall: (target: Endpoint, member: MemberName, arguments: [Value])? { nil }
  package func themeKinds(in folders: Folders) -> [Role: ThemeKind] { [:] }
  package func systemScheme(of look: Look) -> SystemScheme { look.scheme }
  package var programs: [String] { [] }
  package var loginScriptFolders: [String] { [] }
  package func rivals(in session: DesktopSession) -> [String] { [] }
  package var paintsApps: Bool { false }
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

package enum Desktops {
  /// The last takes any name.
  package static let all: [any Desktop] = [
    Plasma(), Cinnamon(), Xfce(), MATE(), LXQt(), GNOME(), Compositor(),
  ]

  package static func named(in environment: Environment) -> any Desktop {
    all.first { $0.isNamed(in: environment.desktops) } ?? Compositor()
  }

  package static func running(in session: DesktopSession) -> any Desktop {
    named(in: session.display)
  }

  /// The one whose settings make the system's scheme. `backend` is the bus name of the portal's first
  /// Settings backend. Nil if duskd cannot set that.
  package static func behind(_ backend: String?, in environment: Environment) -> (any Desktop)? {
    all.first { desktop in
      let isReported = desktop.portalBackends.contains { backend?.hasSuffix("." + $0) == true }
      return desktop.isNamed(in: environment.desktops)
        && (isReported || desktop.changeNotice != nil)
    }
  }

  /// One for each ledger.
  package static var withOwnLedger: [any Desktop] {
    var seen: Set<String> = []
    return all.filter { seen.insert($0.ledgerName).inserted }
  }
}

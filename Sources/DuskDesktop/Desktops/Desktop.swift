import DuskCore
import Posix
import XDG

/// All that duskd knows of one desktop. Nothing outside this folder names a desktop.
package protocol Desktop: Sendable {
  var title: String { get }
  /// Desktops that keep their look in the same settings share a ledger.
  var ledgerName: String { get }

  /// `names` are those of XDG_CURRENT_DESKTOP, in lowercase.
  func isNamed(in names: [String]) -> Bool
  /// The last parts of the names of the portal's backends that read this desktop's settings.
  var portalBackends: [String] { get }
  /// How the names of its own programs start. They are no apps, and are never painted.
  var programs: [String] { get }
  /// Folders of scripts that it runs at login, under the folder of configuration.
  var loginScriptFolders: [String] { get }
  /// The names of other running switchers that only this desktop can tell of.
  func rivals(in session: DesktopSession) -> [String]

  /// Whether it gives its colours to KDE and GTK 3 apps by itself, and has its own Qt platform theme.
  var paintsApps: Bool { get }
  /// Whether its colours reach the GTK apps that have this theme.
  func recolours(gtkTheme: String) -> Bool
  /// Has the apps that it paints load its colours again.
  func announceColors(in session: DesktopSession)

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
  /// The value that release 1.1 would have put back in the role that decides the side.
  func value(for system: SystemScheme, colors: String, in session: DesktopSession) -> RoleValue
}

extension Desktop {
  package var programs: [String] { [] }
  package var loginScriptFolders: [String] { [] }
  package func rivals(in session: DesktopSession) -> [String] { [] }
  package var paintsApps: Bool { false }
  package func recolours(gtkTheme: String) -> Bool { false }
  package func announceColors(in session: DesktopSession) {}
  package func reservedRoles(in session: DesktopSession) -> Set<Role> { [] }
  package func automaticSwitching(in session: DesktopSession) -> String? { nil }
}

package enum Desktops {
  /// The last takes any name.
  package static let all: [any Desktop] = [Plasma(), GNOME(), Compositor()]

  package static func named(in environment: Environment) -> any Desktop {
    all.first { $0.isNamed(in: environment.desktops) } ?? Compositor()
  }

  /// The one whose settings the portal reports. `backend` is the bus name of its first Settings
  /// backend. Nil if duskd cannot set that.
  package static func behind(_ backend: String?, in environment: Environment) -> (any Desktop)? {
    all.first {
      $0.isNamed(in: environment.desktops)
        && $0.portalBackends.contains { backend?.hasSuffix("." + $0) == true }
    }
  }

  /// One for each ledger.
  package static var withOwnLedger: [any Desktop] {
    var seen: Set<String> = []
    return all.filter { seen.insert($0.ledgerName).inserted }
  }
}

import DuskCore
import Text

/// A bare compositor or window manager, such as sway. It has no settings of its own, and apps take
/// their look from GNOME's keys.
package struct Compositor: Desktop {
  package let title = "This desktop"
  package let ledgerName = GNOME().ledgerName
  package let portalBackends = ["gtk", "gnome"]

  package func isNamed(in names: [String]) -> Bool { true }

  package func read(in session: DesktopSession) throws -> Look { try GNOME().read(in: session) }

  package func partner(
    of own: RoleValue, _ role: Role, for side: Scheme, in session: DesktopSession
  )
    -> String?
  {
    GNOME().partner(of: own, role, for: side, in: session)
  }

  package func set(_ role: Role, to name: String, for side: Scheme, in session: DesktopSession)
    throws
  {
    guard role != .wallpaper else {
      throw InputError("another program draws it here; switch it with a link and a hook")
    }
    try GNOME().set(role, to: name, for: side, in: session)
  }

  package func restore(_ role: Role, to value: RoleValue, in session: DesktopSession) throws {
    try GNOME().restore(role, to: value, in: session)
  }

  package func reservedRoles(in session: DesktopSession) -> Set<Role> {
    GNOME().reservedRoles(in: session)
  }

  package func value(for system: SystemScheme, colors: String, in session: DesktopSession)
    -> RoleValue
  {
    GNOME().value(for: system, colors: colors, in: session)
  }
}

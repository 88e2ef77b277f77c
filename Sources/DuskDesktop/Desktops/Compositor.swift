import DuskCore
import Linux

/// A bare compositor or window manager, such as sway or i3. It has no settings of its own, and apps take
/// their look from GNOME's keys.
package struct Compositor: Desktop {
  package let title = "This desktop"
  package let ledgerName = GNOME().ledgerName
  package let portalBackends = ["gtk", "gnome"]
  package let runsAutostartEntries = false
  package let hasWallpaper = false
  package let programs = [
    "waybar", "swaybar", "swaync", "swayosd", "i3bar", "polybar", "nwg-panel", "nwg-dock", "sfwbar",
  ]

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
}

extension Compositor {
  package func focusedProcess(in session: DesktopSession) throws -> Int32? {
    let variables = session.display
    if variables["HYPRLAND_INSTANCE_SIGNATURE"] != nil {
      return pid(
        in: try session.run(["hyprctl", "-j", "activewindow"], in: variables).parts("\n")[...])
    }
    guard variables["SWAYSOCK"] != nil else { return try focusedProcessOnX11(in: session) }
    // It prints one key a line, and those of a window before those of the next.
    let lines = try session.run(["swaymsg", "--raw", "-t", "get_tree"], in: variables).parts("\n")
      .map(\.trimmed)
    let focused = lines.drop { !$0.hasPrefix("\"focused\": true") }.dropFirst()
    return pid(in: focused.prefix { !$0.hasPrefix("\"focused\":") })
  }

  package func adviceOnShortcuts(in environment: Environment) -> String? {
    let lines: [String]
    if environment["HYPRLAND_INSTANCE_SIGNATURE"] != nil {
      lines = Shortcut.allCases.map {
        "bind = SUPER \($0 == .app ? "CTRL" : "SHIFT"), D, exec, \($0.command())"
      }
    } else if environment["SWAYSOCK"] != nil || environment.desktops.contains("i3") {
      lines = Shortcut.allCases.map {
        "bindsym Mod4+\($0 == .app ? "Ctrl" : "Shift")+d exec \($0.command())"
      }
    } else {
      return adviceOnShortcuts(under: translated("its key bindings"))
    }
    return ([translated("For the keys, put these lines in its config:")] + lines).joined(
      separator: "\n")
  }

  private func pid(in lines: ArraySlice<String>) -> Int32? {
    lines.lazy.compactMap { $0.trimmed.after(prefix: "\"pid\":") }.first.flatMap {
      Int32($0.trimmed.parts(",").first ?? "")
    }
  }
}

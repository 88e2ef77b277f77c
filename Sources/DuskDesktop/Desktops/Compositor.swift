import CGio
import DuskBus
import DuskCore
import Linux

/// It has no settings of its own, and apps take their look from GNOME's keys.
package struct Compositor: Desktop {
  package let facts = DesktopFacts.compositor
  package let wallpaperCount = 0

  /// With no `color-scheme` at all, a dark GTK theme is all that the user could have said.
  package func systemScheme(of look: Look, in session: DesktopSession) -> SystemScheme {
    guard look[.scheme]?.keys.isEmpty == true else { return look.scheme }
    let themes = session.themes
    // On X11, nothing passes GSettings on to GTK.
    let ofFile = themes.gtkSettings("gtk-theme-name", versions: [3]).first
    let isOnX11 = session.environment["WAYLAND_DISPLAY"] == nil
    let name = (isOnX11 ? ofFile : nil) ?? look[.gtkTheme]?.name ?? ""
    return themes.side(of: name, .gtkTheme) == .dark ? .dark : look.scheme
  }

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
      return try process(printedBy: ["hyprctl", "-j", "activewindow"], in: session) { _ in true }
    }
    guard variables["SWAYSOCK"] != nil else { return try focusedProcessOnX11(in: session) }
    return try process(printedBy: ["swaymsg", "--raw", "-t", "get_tree"], in: session) {
      json_object_get_boolean_member_with_default($0, "focused", 0) != 0
    }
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

  /// The `pid` of the first window in the command's JSON that has the focus. Windows may be nested.
  private func process(
    printedBy command: [String], in session: DesktopSession, isFocused: (OpaquePointer) -> Bool
  ) throws -> Int32? {
    guard let root = json_from_string(try session.run(command, in: session.display), nil) else {
      throw InputError("\(command[0]) printed no JSON")
    }
    defer { json_node_unref(root) }
    var due: [OpaquePointer?] = [root]
    while let node = due.popLast() {
      guard let node, json_node_get_node_type(node) == JSON_NODE_OBJECT,
        let window = json_node_get_object(node)
      else { continue }
      if isFocused(window) {
        let pid = json_object_get_int_member_with_default(window, "pid", 0)
        return pid > 0 ? Int32(exactly: pid) : nil
      }
      for name in ["nodes", "floating_nodes"] where json_object_has_member(window, name) != 0 {
        let children = json_object_get_array_member(window, name)
        due += (0..<json_array_get_length(children)).map { json_array_get_element(children, $0) }
      }
    }
    return nil
  }
}

import CGio
import DuskBus
import DuskCore
import Linux

/// It has no settings of its own, and apps take their look from GNOME's keys.
package struct Compositor: GNOMEKeys {
  package let session: DesktopSession
  package let facts = DesktopFacts.compositor
  package let wallpaperCount = 0

  /// With no `color-scheme` at all, a dark GTK theme is all that the user could have said.
  package func systemScheme(of look: Look) -> SystemScheme {
    guard look[.scheme]?.keys.isEmpty == true else { return look.scheme }
    // On X11, nothing passes GSettings on to GTK.
    let ofFile = themes.gtkSettings("gtk-theme-name", versions: [3]).first
    let isOnX11 = session.environment["WAYLAND_DISPLAY"] == nil
    let name = (isOnX11 ? ofFile : nil) ?? look[.gtkTheme]?.name ?? ""
    return themes.side(of: name, .gtkTheme) == .dark ? .dark : look.scheme
  }
}

extension Compositor {
  package func focusedProcess() throws -> Int32? {
    let variables = session.display
    if variables["HYPRLAND_INSTANCE_SIGNATURE"] != nil {
      return try process(printedBy: ["hyprctl", "-j", "activewindow"]) { _ in true }
    }
    guard variables["SWAYSOCK"] != nil else { return try focusedProcessOnX11() }
    return try process(printedBy: ["swaymsg", "--raw", "-t", "get_tree"]) {
      json_object_get_boolean_member_with_default($0, "focused", 0) != 0
    }
  }

  package var adviceOnShortcuts: String? {
    let environment = session.display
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
    printedBy command: [String], isFocused: (OpaquePointer) -> Bool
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

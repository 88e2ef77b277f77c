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
  /// Those that duskd can talk to, or knows the configuration of.
  enum Kind { case hyprland, niri, sway, i3, labwc }

  var kind: Kind? {
    let variables = session.display
    if variables["HYPRLAND_INSTANCE_SIGNATURE"] != nil { return .hyprland }
    if variables["NIRI_SOCKET"] != nil { return .niri }
    if variables["SWAYSOCK"] != nil { return .sway }
    if variables.desktops.contains("labwc") { return .labwc }
    return variables.desktops.contains("i3") ? .i3 : nil
  }

  package func focusedProcess() throws -> Int32? {
    let window: JSON?
    switch kind {
    case .hyprland: window = try json("hyprctl", "-j", "activewindow")
    case .niri: window = try json("niri", "msg", "--json", "focused-window")
    case .sway: window = focused(in: try json("swaymsg", "--raw", "-t", "get_tree"))
    case .i3, .labwc, nil: return try focusedProcessOnX11()
    }
    return window.flatMap { Int32(exactly: $0["pid"].number) }.flatMap { $0 > 0 ? $0 : nil }
  }

  func json(_ command: String...) throws -> JSON {
    guard let json = JSON(try session.run(command, in: session.display)) else {
      throw InputError("\(command[0]) printed no JSON")
    }
    return json
  }

  private func focused(in node: JSON) -> JSON? {
    guard node["focused"].number == 0 else { return node }
    for child in node["nodes"].items + node["floating_nodes"].items {
      if let found = focused(in: child) { return found }
    }
    return nil
  }
}

import DuskBus
import DuskCore
import Linux

/// Its panel takes the GTK theme.
package struct MATE: PlainDesktop {
  private static let interface = "/org/mate/desktop/interface/"

  package let session: DesktopSession
  package let facts = DesktopFacts.mate

  let decidingRole = Role.gtkTheme
  let standIns: [Role: [Scheme: [String]]] = [
    // Under BlackMATE, text is still on white.
    .gtkTheme: [.dark: ["Adwaita-dark", "BlackMATE"], .light: ["Menta", "Adwaita"]],
    .frameTheme: [.dark: ["BlackMATE"], .light: ["Menta"]],
  ]
  let darkThemePackage = "mate-themes"

  package let themeKinds = [Role.frameTheme: ThemeKind(part: "metacity-1")]

  func settings() -> [Role: any StoredName] {
    func key(_ schema: String, _ folder: String, _ name: String) -> GSettingsKey {
      GSettingsKey(schema: "org.mate." + schema, folder: folder, name: name)
    }
    return [
      .scheme: GSettingsKey.colorScheme,
      .gtkTheme: key("interface", Self.interface, "gtk-theme"),
      .iconTheme: key("interface", Self.interface, "icon-theme"),
      .frameTheme: key("Marco.general", "/org/mate/marco/general/", "theme"),
      .cursorTheme: key(
        "peripherals-mouse", "/org/mate/desktop/peripherals/mouse/", "cursor-theme"),
      .wallpaper: key("background", "/org/mate/desktop/background/", "picture-filename"),
    ]
  }
}

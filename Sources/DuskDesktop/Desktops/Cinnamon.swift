import DBus
import DuskBus
import DuskCore
import Linux

/// Its window frames take the GTK theme.
package struct Cinnamon: PlainDesktop {
  package let facts = DesktopFacts.cinnamon

  let decidingRole = Role.scheme
  let standIns: [Role: [Scheme: [String]]] = [
    .gtkTheme: [.dark: ["Adwaita-dark"], .light: ["Adwaita"]]
  ]

  package func adviceOnShortcuts(in environment: Environment) -> String? {
    adviceOnShortcuts(under: translated("System Settings, Keyboard, Shortcuts, Custom Shortcuts"))
  }

  package func themeKinds(in folders: Folders) -> [Role: ThemeKind] {
    [.panelTheme: ThemeKind(holding: "cinnamon")]
  }

  func settings(in session: DesktopSession) -> [Role: any StoredName] {
    func copied(_ key: GSettingsKey) -> CopiedName {
      CopiedName(
        GSettingsKey(schema: "org.cinnamon.desktop.interface", name: key.name), to: key,
        by: "org.cinnamon.SettingsDaemon.SettingsRemap")
    }
    return [
      .scheme: GSettingsKey(schema: "org.x.apps.portal", name: "color-scheme"),
      .gtkTheme: copied(.gtkTheme), .iconTheme: copied(.iconTheme),
      .cursorTheme: copied(.cursorTheme),
      .panelTheme: GSettingsKey(schema: "org.cinnamon.theme", name: "name"),
      .wallpaper: StoredURI(
        key: GSettingsKey(schema: "org.cinnamon.desktop.background", name: "picture-uri")),
    ]
  }
}

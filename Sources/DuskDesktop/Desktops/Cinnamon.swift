import DBus
import DuskBus
import DuskCore
import Linux

/// Its window frames take the GTK theme.
package struct Cinnamon: PlainDesktop {
  package let session: DesktopSession
  package let facts = DesktopFacts.cinnamon

  let decidingRole = Role.scheme
  let standIns: [Role: [Scheme: [String]]] = [
    .gtkTheme: [.dark: ["Adwaita-dark"], .light: ["Adwaita"]]
  ]

  package let themeKinds = [Role.panelTheme: ThemeKind(part: "cinnamon")]

  func settings() -> [Role: any StoredName] {
    func copied(_ key: GSettingsKey) -> CopiedName {
      CopiedName(
        original: GSettingsKey(schema: "org.cinnamon.desktop.interface", name: key.name), copy: key,
        copier: "org.cinnamon.SettingsDaemon.SettingsRemap", copiesBack: false)
    }
    return [
      .scheme: GSettingsKey.xappColorScheme,
      .gtkTheme: copied(.gtkTheme), .iconTheme: copied(.iconTheme),
      .cursorTheme: copied(.cursorTheme),
      .panelTheme: GSettingsKey(schema: "org.cinnamon.theme", name: "name"),
      .wallpaper: Background(),
    ]
  }
}

/// The picture, and the slideshow, which turns itself off when anyone else sets one.
private struct Background: StoredName {
  private let picture = GSettingsKey(schema: "org.cinnamon.desktop.background", name: "picture-uri")
  private let slideshow = GSettingsKey(
    schema: "org.cinnamon.desktop.background.slideshow", name: "slideshow-enabled")
  private let player: BusName = "org.Cinnamon.Slideshow"

  func read(in session: DesktopSession) throws -> RoleValue? {
    guard var value = picture.read(in: session) else { return nil }
    value.name = value.name.pathOfFileURI ?? ""
    value.keys[slideshow.path] = session.gsettings.usersFlag(slideshow)?.description
    return value
  }

  func set(_ path: String, in session: DesktopSession) throws {
    try stopSlideshow(in: session)
    try picture.set(path.asFileURI, in: session)
  }

  func restore(_ value: RoleValue, in session: DesktopSession) throws {
    try stopSlideshow(in: session)
    try picture.restore(value, in: session)
    try session.gsettings.setFlag(slideshow, to: value.keys[slideshow.path].flatMap(Bool.init))
  }

  private func stopSlideshow(in session: DesktopSession) throws {
    guard session.gsettings.isOn(slideshow) else { return }
    // A player that is still starting would take its end later, and lose the order that follows that.
    if session.isRunning("org.Cinnamon") { try? session.bus?.awaitStart(of: player) }
    try session.gsettings.setFlag(slideshow, to: false)
    session.wait { !session.isRunning(player) }
  }
}

import DBus
import DuskBus
import DuskConfig
import DuskCore
import DuskDesktop
import Posix
import XDG

/// Keeps a `DesktopLook` in step with the portal, the desktop's files and the configuration.
final class LookWatcher {
  var onChange: () -> Void = {}
  /// The user's own colour scheme, while Plasma shows one of ours.
  var displacedColors: () -> String? = { nil }

  private let connection: Connection
  private let folders: Folders
  private var configuration = Configuration()
  private var portal: PortalReading?
  private var gtkTheme: String?
  /// Nil until someone asks, so that a session with no front reads no theme.
  private var known: DesktopLook?

  init(on connection: Connection, folders: Folders) {
    self.connection = connection
    self.folders = folders
  }

  var look: DesktopLook {
    var look = known ?? readFiles()
    known = look
    look.painted = isPlasma ? portal?.scheme?.side : nil
    return look
  }

  var isPlasma: Bool { portal?.isPlasma == true }

  func configure(_ new: Configuration) {
    configuration = new
    forget()
  }

  func portalWasRead(_ reading: PortalReading) {
    if reading.isPlasma != portal?.isPlasma { known = nil }
    portal = reading
  }

  func frontAttached(to portal: BusName) {
    connection.call(Endpoint.portal.at(portal), "Read", Setting.gtkTheme.arguments) {
      [self] reply in
      if let value = try? reply.get().first { portalSignalled(.gtkTheme, value) }
    }
  }

  func portalSignalled(_ setting: Setting, _ value: Value) {
    if setting == .gtkTheme { gtkTheme = value.unwrapped.string }
    if setting == .gtkTheme || setting == Setting("org.kde.kdeglobals.General", "ColorScheme") {
      forget()
    }
  }

  private func forget() {
    known = nil
    onChange()
  }

  private func readFiles() -> DesktopLook {
    let schemes = ColorSchemes(folders)
    var look = DesktopLook()
    look.colors = schemes.pair(
      configured: configuration.colors, own: displacedColors() ?? schemes.present)
    look.gtkTheme = gtkTheme
    if let gtkTheme {
      let themes = GTKThemes(folders)
      look.gtkThemes = themes.pair(
        configured: configuration.gtkThemes, present: gtkTheme, onPlasma: isPlasma)
      look.surelyLightGTKTheme = themes.surelyLight(configured: configuration.gtkThemes)
    }
    return look
  }
}

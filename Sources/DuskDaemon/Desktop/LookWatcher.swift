import DBus
import DuskBus
import DuskConfig
import DuskCore
import DuskDesktop
import Posix
import XDG

/// Keeps a `DesktopLook` in step with the portal, the desktop's files and the configuration. It
/// reads the files off the loop.
final class LookWatcher {
  /// What the files said when they were last read.
  struct ThemeFiles: Sendable {
    var look = DesktopLook()
    /// The name of the colour scheme that Plasma shows.
    var presentColors = ""
    var isPlasmaAutomatic = false
  }

  /// The files have been read again.
  var onRead: () -> Void = {}
  /// The user's own colour scheme, while Plasma shows one of ours.
  var displacedColors: () -> String? = { nil }
  /// Nil until they are needed, so that a session with neither a front nor Plasma reads no theme.
  private(set) var files: ThemeFiles?
  /// The portal's own, which `look` may not have caught up with.
  private(set) var gtkTheme: String?

  private let connection: Connection
  private let folders: Folders
  private let background: Background
  private var configuration = Configuration()
  private var isPlasma = false
  private var plasmaScheme: Scheme?
  private var isNeeded = false
  private var isReading = false
  /// Not nil if another reading is due, since the one under way may have begun too early.
  private var awaitingNextReading: [() -> Void]?

  init(on connection: Connection, folders: Folders) throws(SystemError) {
    self.connection = connection
    self.folders = folders
    background = try Background(on: connection.loop)
  }

  var look: DesktopLook {
    var look = files?.look ?? DesktopLook()
    look.plasmaScheme = plasmaScheme
    return look
  }

  func configure(_ new: Configuration) {
    configuration = new
    if isNeeded { read() }
  }

  /// On Plasma the files say what the portal's scheme stands for, so they are read first.
  func portalWasRead(_ reading: PortalReading, then completion: @escaping () -> Void) {
    let needsFiles = reading.isPlasma || isPlasma
    isPlasma = reading.isPlasma
    guard needsFiles else { return completion() }
    read { [unowned self] in
      plasmaScheme = reading.isPlasma ? reading.scheme?.side ?? plasmaScheme ?? .light : nil
      completion()
    }
  }

  func keepReading() { if !isNeeded { read() } }

  func readGTKTheme(from portal: BusName) {
    connection.call(Endpoint.portal.at(portal), "Read", Setting.gtkTheme.arguments) {
      [self] reply in
      if let value = try? reply.get().first { portalSignalled(.gtkTheme, value) }
    }
  }

  func portalSignalled(_ setting: Setting, _ value: Value) {
    if setting == .gtkTheme { gtkTheme = value.unwrapped.string }
    let isOfThemes = [.gtkTheme, Setting("org.kde.kdeglobals.General", "ColorScheme")]
      .contains(setting)
    if isOfThemes, isNeeded { read() }
  }

  /// `completion` runs once `files` has what the disk had at some moment after this call.
  func read(then completion: (() -> Void)? = nil) {
    isNeeded = true
    awaitingNextReading = (awaitingNextReading ?? []) + (completion.map { [$0] } ?? [])
    startReading()
  }

  private func startReading() {
    guard !isReading, let completions = awaitingNextReading else { return }
    isReading = true
    awaitingNextReading = nil
    background.run { [folders, configuration, gtkTheme, isPlasma, own = displacedColors()] in
      Self.readFiles(folders, configuration, ownColors: own, gtkTheme: gtkTheme, isPlasma: isPlasma)
    } then: { [unowned self] in
      files = $0
      for completion in completions { completion() }
      onRead()
      isReading = false
      startReading()
    }
  }

  private static func readFiles(
    _ folders: Folders, _ configuration: Configuration, ownColors: String?, gtkTheme: String?,
    isPlasma: Bool
  ) -> ThemeFiles {
    let schemes = ColorSchemes(folders)
    var files = ThemeFiles()
    files.presentColors = schemes.present
    files.isPlasmaAutomatic = isPlasma && schemes.isPlasmaAutomatic
    files.look.colors = schemes.pair(
      configured: configuration.colors, own: ownColors ?? files.presentColors)
    files.look.gtkTheme = gtkTheme
    if let gtkTheme {
      let themes = GTKThemes(folders)
      files.look.gtkThemes = themes.pair(
        configured: configuration.gtkThemes, present: gtkTheme, onPlasma: isPlasma)
      files.look.surelyLightGTKTheme = themes.surelyLight(configured: configuration.gtkThemes)
    }
    return files
  }
}

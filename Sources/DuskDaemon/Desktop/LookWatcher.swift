import DBus
import DuskBus
import DuskCore
import DuskDesktop
import DuskFiles
import Linux

/// Keeps the `AppLooks` in step with the portal, the themes and the configuration. It reads files off
/// the loop.
final class LookWatcher {
  private static let settings: [Setting: Role] = [.gtkTheme: .gtkTheme, .iconTheme: .iconTheme]

  /// The files have been read again.
  var onRead: () -> Void = {}
  /// Nil until they are needed, so that a session without a front reads no theme.
  private(set) var lastRead: AppLooks?

  private let connection: Connection
  private let environment: Environment
  private let background: Background
  private let readings = OneAtATime()
  private var configured: [Scheme: [Role: String]] = [:]
  private var desktop: any Desktop
  private var desktopSide: Scheme?
  /// The portal's own, which `looks` may not have caught up with.
  private var present: [Role: String] = [:]
  /// These outrank the portal's, on a desktop that tells it nothing.
  private var ofDesktop: [Role: String] = [:]
  private var isNeeded = false

  init(on connection: Connection, environment: Environment) throws(SystemError) {
    self.connection = connection
    self.environment = environment
    desktop = Desktops.named(in: environment)
    background = try Background(on: connection.loop)
  }

  var gtkTheme: String? { present[.gtkTheme] }
  var iconTheme: String? { present[.iconTheme] }

  var looks: AppLooks {
    var looks = lastRead ?? AppLooks()
    looks.desktopSide = desktopSide
    looks.isPaintedByDesktop = desktop.paintsApps
    return looks
  }

  func configure(_ new: Configuration) {
    configured = new.looks
    readAgain()
  }

  func portalWasRead(_ reading: PortalReading) {
    let wasPainting = desktop.paintsApps
    desktop = Desktops.named(in: Environment(["XDG_CURRENT_DESKTOP": reading.desktopNames ?? ""]))
    desktopSide = reading.scheme?.side ?? desktopSide ?? .light
    // There, a change of side is one of the colours too.
    if desktop.paintsApps || wasPainting { readAgain() }
  }

  func desktopShows(_ look: Look) {
    let names = look.filter { Self.settings.values.contains($0.key) }.mapValues(\.name)
    guard names != ofDesktop else { return }
    ofDesktop = names
    readAgain()
  }

  func keepReading() {
    guard !isNeeded else { return }
    isNeeded = true
    readAgain()
  }

  func readThemeNames(from portal: BusName) {
    for setting in Self.settings.keys {
      connection.call(Endpoint.portal.at(portal), "Read", setting.arguments) { [self] reply in
        if let value = try? reply.get().first { portalSignalled(setting, value) }
      }
    }
  }

  func portalSignalled(_ setting: Setting, _ value: Value) {
    if let role = Self.settings[setting] { present[role] = value.unwrapped.string }
    if Self.settings[setting] != nil || setting.key == Themes.colorsKey { readAgain() }
  }

  func readAgain() {
    if isNeeded { readings.run { [unowned self] done in read(then: done) } }
  }

  private func read(then done: @escaping () -> Void) {
    let present = present.merging(ofDesktop) { $1 }
    background.run { [environment, desktop, configured] in
      let themes = Themes(Folders(environment))
      defer { Process.releaseFreeMemory() }
      return AppLooks(
        on: desktop, present: present.merging([.colors: themes.presentColors]) { $1 },
        ledger: Ledgers(environment).peek(at: desktop), configured: configured, themes: themes)
    } then: { [unowned self] in
      lastRead = $0
      onRead()
      done()
    }
  }
}

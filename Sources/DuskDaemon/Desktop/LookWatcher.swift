import DBus
import DuskBus
import DuskCore
import DuskFiles
import Linux

/// Keeps the `AppLooks` in step with the portal, the themes and the configuration.
final class LookWatcher {
  private static let settings: [Setting: Role] = [.gtkTheme: .gtkTheme, .iconTheme: .iconTheme]
  /// Where the portal has KDE's colour scheme and accent.
  private static let colorKeys = ["ColorScheme", "AccentColor", "accent-color"]

  /// The files have been read again.
  var onRead: () -> Void = {}
  /// Nil until they are needed, so that a session without a front reads no theme.
  private(set) var lastRead: AppLooks?

  private let context: Context
  private let readings = OneAtATime()
  private var configured = ConfiguredLooks()
  private var desktop: DesktopFacts
  private var desktopSide: Scheme?
  /// The portal's own, which `looks` may not have caught up with.
  private(set) var present: [Role: String] = [:]
  /// These outrank the portal's, on a desktop that tells it nothing.
  private var ofDesktop: [Role: String] = [:]
  private var isNeeded = false

  init(_ context: Context) {
    self.context = context
    desktop = DesktopFacts(in: context.environment)
  }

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
    desktop = DesktopFacts(in: Environment(["XDG_CURRENT_DESKTOP": reading.desktopNames ?? ""]))
    desktopSide = reading.scheme?.side ?? desktopSide ?? .light
    // There, a change of side is one of the colours too.
    if desktop.paintsApps || wasPainting { readAgain() }
  }

  func desktopShows(_ look: [Role: String]) {
    let names = look.filter { Self.settings.values.contains($0.key) }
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
      context.connection.call(Endpoint.portal.at(portal), "Read", setting.arguments) {
        [self] reply in
        if let value = try? reply.get().first { portalSignalled(setting, value) }
      }
    }
  }

  func portalSignalled(_ setting: Setting, _ value: Value) {
    if let role = Self.settings[setting] { present[role] = value.unwrapped.string }
    if Self.settings[setting] != nil || Self.colorKeys.contains(setting.key) { readAgain() }
  }

  func readAgain() {
    if isNeeded { readings.run { [unowned self] done in read(then: done) } }
  }

  private func read(then done: @escaping () -> Void) {
    var search = ThemeSearch()
    (search.desktop, search.configured) = (desktop, configured)
    search.present = present.merging(ofDesktop) { $1 }
    context.workers.run(DesktopJobs.findThemes, search) { [unowned self] in
      lastRead = $0 ?? lastRead ?? AppLooks()
      onRead()
      done()
    }
  }
}

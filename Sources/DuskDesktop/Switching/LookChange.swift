import DuskCore
import DuskFiles
import Linux

/// One job on one desktop: reads its settings, and writes those that are not as wanted. Each write
/// is in the ledger before it begins, and is judged by a new reading.
package struct LookChange {
  private enum Target {
    case own(RoleValue)
    case picked(RoleValue)
    case named(String, for: Scheme)

    var name: String {
      switch self {
      case .own(let value), .picked(let value): value.name
      case .named(let name, _): name
      }
    }
  }

  package private(set) var ledger: Ledger
  private var news = Ledger.News()
  package private(set) var failures: [String] = []
  /// Asked after each reading, since a hook may start at any time.
  package var hookSides: () -> Set<Scheme> = { [] }
  /// Whether a desktop runs that is not this one.
  package var isFromAnotherDesktop = false
  package var configured = ConfiguredLooks()

  private let desktop: any DesktopLook
  private let themes: Themes
  private let pairs: any ThemePairs
  private let store: (Ledger) throws -> Void
  private var saved: Ledger?
  private var hasWritten = false

  /// `stored` is nil if there is no ledger yet.
  package init(
    on desktop: any DesktopLook, stored: Ledger?,
    pairs: (any ThemePairs)? = nil, store: @escaping (Ledger) throws -> Void
  ) {
    self.desktop = desktop
    themes = desktop.themes
    self.pairs = pairs ?? themes
    self.store = store
    saved = stored
    ledger = stored ?? Ledger(own: [:])
  }

  /// What each side gets where the configuration names nothing. It writes nothing.
  package static func automaticNames(on desktop: any DesktopLook) -> ConfiguredLooks {
    let stored = LedgerFile(named: desktop.facts.ledgerName, desktop.session.folders).peek()
    let ledger = stored?.isInCharge == true ? stored : (try? desktop.read()).map(Ledger.init(own:))
    var change = LookChange(on: desktop, stored: ledger) { _ in }
    var names = ConfiguredLooks()
    for side in Scheme.allCases {
      for role in Role.allCases {
        names[side, default: [:]][role] = change.target(of: role, on: side)?.name
      }
      names[side]?[.wallpaper] = ledger?.own[.wallpaper].flatMap {
        desktop.picture(of: $0, on: side)
      }
    }
    return names
  }

  package var outcome: DesktopSync.Outcome {
    var outcome = DesktopSync.Outcome()
    outcome.system = desktop.systemScheme(of: ledger.own)
    (outcome.news, outcome.switchesByItself) = (news, desktop.switchesByItself)
    (outcome.isInCharge, outcome.awaitsEchoes) = (ledger.isInCharge, !ledger.echoes.isEmpty)
    outcome.mayHaveBeenMissed = hasWritten && desktop.facts.paintsApps
    return outcome
  }

  package mutating func run(_ job: DesktopSync.Job) throws {
    for (side, names) in ledger.overruled where job.drives {
      ledger.overruled[side] = names.filter { configured[side]?[$0] == $1 }
    }
    let (wasInCharge, former) = (ledger.isInCharge, ledger)
    try read()
    if !wasInCharge {
      // While the desktop was not ours to drive, all that happened to it was the user's.
      ledger.giveUp(Role.allCases)
      news = Ledger.News()
    }
    // A hook, or a write that was not seen to its end, may have turned it. A change mends all anyway.
    let wasTurnedForUs = wasInCharge && ledger.shown.side != former.shown.side && news.flip == nil
    news.needsRepair = job.kind != .change && (news.needsRepair || wasTurnedForUs)
    ledger.isInCharge = wasInCharge || job.drives
    if job.repeatsNews { desktop.announceColors() }
    let isAutomatic = desktop.switchesByItself
    if isAutomatic {
      // It sets these itself, and has replaced the user's own.
      ledger.giveUp([.globalTheme, .scheme, .colors, .iconTheme])
      news.flip = nil
    }
    if job.kind == .glance, wasInCharge, news.flip == nil, !news.needsRepair {
      // The changes may be the first steps of a flip, and are left to a review.
      var unchanged = former
      unchanged.echoes = ledger.echoes
      return try save(unchanged)
    }
    if job.kind == .change, ledger.isInCharge {
      for roles in desktop.steps where news.flip == nil || !job.yieldsToFlip {
        try move(roles, to: isAutomatic ? nil : job.side)
      }
      if !job.drives, ledger.displacedRoles.isEmpty, ledger.echoes.isEmpty {
        ledger.isInCharge = false
      }
    }
    try save(ledger)
  }

  /// Returns what was new in this reading alone.
  @discardableResult
  private mutating func read() throws -> Ledger.News {
    // First, so that the reading has the last echo.
    let isAtRest = ledger.echoes.isEmpty || desktop.awaitRest()
    let now = try desktop.read()
    defer { if isAtRest { ledger.echoes = [:] } }
    guard !isFromAnotherDesktop else {
      ledger.readFromAnotherDesktop(now)
      return Ledger.News()
    }
    var circumstances = Ledger.Circumstances(themes: pairs)
    (circumstances.configured, circumstances.hookSides) = (configured, hookSides())
    circumstances.hasTwoWallpapers = desktop.wallpaperCount == 2
    let new = ledger.read(now, circumstances)
    news.flip = new.flip ?? news.flip
    news.hasUsersChanges = news.hasUsersChanges || new.hasUsersChanges
    news.needsRepair = news.needsRepair || new.needsRepair
    return new
  }

  private mutating func save(_ ledger: Ledger) throws {
    guard ledger != saved else { return }
    do { try store(ledger) } catch {
      throw InputError("your own settings could not be saved first: \(error)")
    }
    saved = ledger
  }

  /// Has the writes on disk before they begin. Those that will follow are saved with them: once the
  /// desktop is repainting, each wait for the disk would hold the rest of the look back.
  private mutating func record(_ writes: [(role: Role, target: Target)], on side: Scheme?) throws {
    for (role, target) in writes { ledger.beginWrite(of: target.name, role) }
    let hasSameChoices =
      saved?.own.mapValues(\.keys) == ledger.own.mapValues(\.keys) && saved?.picks == ledger.picks
    let areSaved = writes.allSatisfy { saved?.unconfirmed[$0] == $1.name }
    if hasWritten, hasSameChoices, areSaved { return }
    var (rehearsal, planned) = (self, ledger)
    let later = Role.allCases.drop { $0 != writes[0].role }.filter { ledger.unconfirmed[$0] == nil }
    for (role, target) in rehearsal.dueWrites(among: later, on: side) {
      planned.beginWrite(of: target.name, role)
    }
    try save(planned)
  }

  private mutating func dueWrites(among roles: [Role], on side: Scheme?) -> [(Role, Target)] {
    roles.compactMap { role in target(of: role, on: side).map { (role, $0) } }
      .filter { !isShown($1, $0) }
  }

  private mutating func move(_ roles: [Role], to side: Scheme?) throws {
    let writes = dueWrites(among: roles, on: side)
    guard !writes.isEmpty else { return }
    try record(writes, on: side)
    hasWritten = true
    var causes: [Role: String] = [:]
    for (role, target) in writes {
      do { try write(target, role) } catch { causes[role] = "\(error)" }
    }
    let former = ledger.shown
    let new = try read()
    for (role, target) in writes {
      ledger.unconfirmed[role] = nil
      let (cause, hasChanged) = (causes[role], ledger.shown[role] != former[role])
      let own: String? = if case .own(let value) = target { value.name } else { nil }
      if isShown(target, role) {
        // The keys may be back and the desktop's copies of them not, so that is still owed.
        guard cause != nil, own != nil else { continue }
        ledger.unconfirmed[role] = own
      } else if cause == nil, hasChanged, new.hasUsersChanges || new.needsRepair {
        // The write has worked, and something newer stands.
        continue
      }
      refuse(role, cause ?? "the write had no effect", puttingBack: own)
    }
  }

  private func write(_ target: Target, _ role: Role) throws {
    switch target {
    case .own(let value) where value.isKnownByNameAlone:
      try desktop.set(role, to: value.name, for: ledger.own.side)
    case .own(let value), .picked(let value): try desktop.restore(role, to: value)
    case .named(let name, let side): try desktop.set(role, to: name, for: side)
    }
  }

  private func isShown(_ target: Target, _ role: Role) -> Bool {
    guard ledger.unconfirmed[role] == nil, let shown = ledger.shown[role] else { return false }
    switch target {
    case .own(let value), .picked(let value): return value.isShown(by: shown)
    case .named(let name, let side): return shown.name == name && shown.scheme?.side ?? side == side
    }
  }

  /// Nil leaves the role as it is.
  private mutating func target(of role: Role, on side: Scheme?) -> Target? {
    let typed = side.flatMap { ledger.name(of: role, on: $0, in: configured) }
    guard let own = ledger.own[role], ledger.shown[role] != nil else {
      // A desktop without colour schemes still uses them for Qt apps.
      if typed != nil, role != .colors { refuse(role, "this desktop has none that duskd can set") }
      return nil
    }
    guard let side, !desktop.reservedRoles().contains(role) else { return .own(own) }
    guard !role.hasSide || !own.isHighContrast else {
      if own.scheme?.side == side.opposite { refuse(role, "yours is one of high contrast") }
      return .own(own)
    }
    if let typed {
      guard let fault = themes.fault(of: typed, role, on: side) else {
        return .named(themes.installedName(for: typed, role) ?? typed, for: side)
      }
      refuse(role, fault)
    }
    if let picked = ledger.picks[side]?[role], isUsable(picked, role, on: side) {
      return picked.keys == own.keys ? .own(own) : .picked(picked)
    }
    if isSetByGlobalTheme(role, on: side) { return nil }
    if role.isTrim, ledger.own.side == side { return .own(own) }
    let partner = desktop.partner(of: own, role, for: side)
    let isOwn = partner == own.name && role.hasSide && own.scheme?.side != side.opposite
    guard let partner, !isOwn else { return .own(own) }
    return .named(partner, for: side)
  }

  private func isUsable(_ picked: RoleValue, _ role: Role, on side: Scheme) -> Bool {
    switch role {
    case .gtkTheme, .iconTheme, .frameTheme, .panelTheme:
      picked.keys == ledger.shown[role]?.keys || pairs.isInstalled(picked.name, role)
    case .globalTheme, .scheme:
      themes.side(of: picked.name, role) != side.opposite
    case .colors:
      true
    case .style, .cursorTheme, .wallpaper:
      // It stands for a configured name, and goes with that.
      configured[side]?[role] != nil
    }
  }

  private func isSetByGlobalTheme(_ role: Role, on side: Scheme) -> Bool {
    guard let typed = configured[side]?[.globalTheme], typed == ledger.shown[.globalTheme]?.name
    else { return false }
    return [.style, .scheme, .iconTheme, .cursorTheme].contains(role)
      || role == .colors && ledger.shown.side == side
  }

  private mutating func refuse(_ role: Role, _ cause: String, puttingBack own: String? = nil) {
    let aim = own.map { "put back to " + ($0.isEmpty ? "unset" : "'\($0.printable)'") } ?? "set"
    failures.append("the \(role.title) was not \(aim): \(cause)")
  }
}

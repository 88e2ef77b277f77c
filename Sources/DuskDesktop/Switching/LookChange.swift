import DuskCore
import Linux

/// One job on one desktop: reads its settings, and writes those that are not as wanted. Each write
/// is in the ledger before it begins, and is judged by a new reading.
package struct LookChange {
  package struct Failure: Equatable, Sendable {
    package let role: Role
    package let cause: String
    /// The name of the user's own value, if that was to be put back.
    package let own: String?

    package var description: String {
      guard let own else { return "the \(role.title) was not set: \(cause)" }
      let name = own.isEmpty ? "unset" : "'\(own.printable)'"
      return "the \(role.title) was not put back to \(name): \(cause)"
    }
  }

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

  private var ledger: Ledger
  private var news = Ledger.News()
  package private(set) var failures: [Failure] = []
  /// Whether the desktop switches by the time of day itself.
  package private(set) var isAutomatic = false
  /// Asked after each reading, since a hook may start at any time.
  package var hookSides: () -> Set<Scheme> = { [] }
  /// Whether a desktop runs that is not this one.
  package var isFromAnotherDesktop = false
  package var configured: [Scheme: [Role: String]] = [:]

  private let desktop: any DesktopLook
  private let session: DesktopSession
  private let themes: Themes
  private let store: (Ledger) throws -> Void
  private var saved: Ledger?
  private var hasWritten = false

  /// `stored` is nil if there is no ledger yet.
  package init(
    on desktop: any DesktopLook, in session: DesktopSession, stored: Ledger?,
    store: @escaping (Ledger) throws -> Void
  ) {
    self.desktop = desktop
    self.session = session
    themes = session.themes.on(desktop)
    self.store = store
    saved = stored
    ledger = stored ?? Ledger(own: [:])
  }

  package var outcome: DesktopSync.Outcome {
    var outcome = DesktopSync.Outcome()
    (outcome.system, outcome.news, outcome.isInCharge) = (
      desktop.systemScheme(of: ledger.own), news, ledger.isInCharge
    )
    outcome.mayHaveBeenMissed = hasWritten && desktop.facts.paintsApps
    return outcome
  }

  package mutating func run(_ job: DesktopSync.Job) throws {
    let wasInCharge = ledger.isInCharge
    try read()
    if !wasInCharge {
      // While the desktop was not ours to drive, all that happened to it was the user's.
      ledger.giveUp(Role.allCases)
      news = Ledger.News()
    }
    ledger.isInCharge = wasInCharge || job.drives
    if job.repeatsNews { desktop.announceColors(in: session) }
    isAutomatic = desktop.automaticSwitching(in: session) != nil
    if isAutomatic {
      // It sets these itself, and has replaced the user's own.
      ledger.giveUp([.globalTheme, .scheme, .colors, .iconTheme])
      news.flip = nil
    }
    if job.kind == .glance, wasInCharge, news.flip == nil, !news.wasTurnedForUs { return }
    if job.kind == .change, ledger.isInCharge {
      for role in Role.allCases where news.flip == nil || !job.yieldsToFlip {
        try move(role, to: isAutomatic ? nil : job.side, yieldingToFlip: job.yieldsToFlip)
      }
      if !job.drives, ledger.displacedRoles.isEmpty { ledger.isInCharge = false }
    }
    try save(ledger)
  }

  private mutating func read() throws {
    let now = try desktop.read(in: session)
    if isFromAnotherDesktop {
      ledger.readFromAnotherDesktop(now)
    } else {
      let former = ledger.own
      let new = ledger.read(now, hookSides: hookSides())
      keepReplacedThemes(of: former)
      news.flip = new.flip ?? news.flip
      news.hasUsersChanges = news.hasUsersChanges || new.hasUsersChanges
      news.wasTurnedForUs = news.wasTurnedForUs || new.wasTurnedForUs
    }
  }

  /// A switch that turns only the scheme leaves the other side's theme in place. When the user then
  /// picks another, the first is still theirs for its side.
  private mutating func keepReplacedThemes(of former: Look) {
    let side = ledger.own.side.opposite
    for role in [Role.gtkTheme, .iconTheme] where ledger.picks[side]?[role] == nil {
      guard let old = former[role], old.keys != ledger.own[role]?.keys,
        themes.side(of: old.name, role) == side
      else { continue }
      ledger.picks[side, default: [:]][role] = RoleValue(name: old.name, keys: old.keys)
    }
  }

  private mutating func save(_ ledger: Ledger) throws {
    guard ledger != saved else { return }
    do { try store(ledger) } catch {
      throw InputError("your own settings could not be saved first: \(error)")
    }
    saved = ledger
  }

  /// Saves the writes that will follow too. Once the first has the desktop repainting, each wait
  /// for the disk would hold the rest of the look back.
  private mutating func recordWrite(of name: String, _ role: Role, on side: Scheme?) throws {
    ledger.unconfirmed[role] = name
    let isRecorded =
      saved?.unconfirmed[role] == name
      && saved?.own.mapValues(\.keys) == ledger.own.mapValues(\.keys)
      && saved?.picks == ledger.picks && hasWritten
    guard !isRecorded else { return }
    var (plan, planned) = (self, ledger)
    for later in Role.allCases.drop(while: { $0 != role }).dropFirst() {
      guard let target = plan.target(of: later, on: side), !isShown(target, later) else { continue }
      planned.unconfirmed[later] = planned.unconfirmed[later] ?? target.name
    }
    try save(planned)
  }

  private mutating func move(_ role: Role, to side: Scheme?, yieldingToFlip: Bool) throws {
    guard let target = target(of: role, on: side), !isShown(target, role) else { return }
    try recordWrite(of: target.name, role, on: side)
    hasWritten = true
    var cause: String?
    do {
      switch target {
      case .own(let value), .picked(let value): try desktop.restore(role, to: value, in: session)
      case .named(let name, let side): try desktop.set(role, to: name, for: side, in: session)
      }
    } catch {
      cause = "\(error)"
    }
    try read()
    ledger.unconfirmed[role] = nil
    let own: String? = if case .own(let value) = target { value.name } else { nil }
    if isShown(target, role) {
      // The keys may be back and the desktop's copies of them not, so that is still owed.
      guard cause != nil, own != nil else { return }
      ledger.unconfirmed[role] = own
    } else if news.flip != nil, yieldingToFlip, cause == nil {
      return
    }
    failures.append(Failure(role: role, cause: cause ?? "the write had no effect", own: own))
  }

  private func isShown(_ target: Target, _ role: Role) -> Bool {
    guard ledger.unconfirmed[role] == nil, let shown = ledger.shown[role] else { return false }
    switch target {
    case .own(let value), .picked(let value): return shown.keys == value.keys
    case .named(let name, let side): return shown.name == name && shown.scheme?.side ?? side == side
    }
  }

  /// Nil leaves the role as it is.
  private mutating func target(of role: Role, on side: Scheme?) -> Target? {
    let typed = side.flatMap { configured[$0]?[role] }
    guard let own = ledger.own[role], ledger.shown[role] != nil else {
      // A desktop without colour schemes still uses them for Qt apps.
      if typed != nil, role != .colors { refuse(role, "this desktop has none that duskd can set") }
      return nil
    }
    guard let side, !desktop.reservedRoles(in: session).contains(role) else { return .own(own) }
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
    let partner = desktop.partner(of: own, role, for: side, in: session)
    guard let partner, partner != own.name || own.scheme?.side == side.opposite else {
      return .own(own)
    }
    return .named(partner, for: side)
  }

  private func isUsable(_ picked: RoleValue, _ role: Role, on side: Scheme) -> Bool {
    switch role {
    case .gtkTheme, .iconTheme, .frameTheme, .panelTheme:
      picked.keys == ledger.shown[role]?.keys
        || themes.installedName(for: picked.name, role) != nil
    case .globalTheme, .scheme:
      themes.side(of: picked.name, role) != side.opposite
    case .style, .colors, .cursorTheme, .wallpaper:
      true
    }
  }

  private func isSetByGlobalTheme(_ role: Role, on side: Scheme) -> Bool {
    guard let typed = configured[side]?[.globalTheme], typed == ledger.shown[.globalTheme]?.name
    else { return false }
    return [.style, .scheme, .iconTheme, .cursorTheme].contains(role)
      || role == .colors && ledger.shown.side == side
  }

  private mutating func refuse(_ role: Role, _ cause: String) {
    failures.append(Failure(role: role, cause: cause, own: nil))
  }
}

// Whose change was it? Three things hold:
// - An echo of our own write, however late, is never the user's choice.
// - What the user changes is theirs, and counts as it would have under the desktop's own switch.
// - What the desktop changes because of our write is ours to give back.
extension Ledger {
  /// What was new in a reading of the desktop.
  package struct News: Equatable, Sendable {
    /// The user has turned the desktop to this side.
    package var flip: Scheme?
    package var hasUsersChanges = false
    /// Something that is not the user has undone our work.
    package var needsRepair = false

    package init() {}
  }

  /// What a reading has to know beside the look.
  package struct Circumstances {
    package let themes: any ThemePairs
    package var configured = ConfiguredLooks()
    /// The schemes for which hooks have just run, and may have set the desktop.
    package var hookSides: Set<Scheme> = []
    /// Whether the desktop itself stores a wallpaper for each side.
    package var hasTwoWallpapers = false

    package init(themes: any ThemePairs) { self.themes = themes }
  }

  private enum Change {
    /// The result of a write of ours, or of a global theme that we are applying.
    case write
    /// A value that we have replaced, written back by the desktop.
    case echo
    /// The desktop has rewritten the keys of a theme that we have set, as at a login.
    case rewrite
    case hook
    /// The user's, in a role such as the wallpaper, which suits either side.
    case setting
    /// The user's, in a role that has a side.
    case pick
  }

  @discardableResult
  package mutating func read(_ now: Look, _ circumstances: Circumstances) -> News {
    let before = self
    var news = News()
    own = now.merging(own.filter { now[$0.key] != nil }) { $1 }
    shown = now
    for (role, value) in before.changes(in: now) {
      switch before.kindOfChange(in: role, now, circumstances.hookSides) {
      case .write, .rewrite:
        break
      case .echo:
        news.needsRepair = true
      case .hook:
        if circumstances.hookSides.count == 1, let side = circumstances.hookSides.first,
          value.scheme?.side != side.opposite
        {
          picks[side, default: [:]][role] = value.withoutCopies
        }
      case .setting:
        news.hasUsersChanges = true
        takeSetting(value, role, after: before, circumstances)
      case .pick:
        news.hasUsersChanges = true
        news.flip = news.flip ?? flip(by: value, role, after: before, circumstances.themes)
        takePick(value, role, after: before, isInFlip: news.flip != nil, circumstances)
      }
    }
    if let turned = now.usersSwitch, let former = before.shown.usersSwitch, turned != former {
      news.hasUsersChanges = true
      if turned.side != before.shown.side { news.flip = turned.side }
    }
    own.usersSwitch = now.usersSwitch
    for (role, value) in now where own[role]?.isShown(by: value) == true {
      // It may have a newer name or newer copies, or may have been known by its name alone.
      let isSettled = unconfirmed.isEmpty && now.side == own.side
      if isSettled || own[role]?.keys != value.keys { own[role] = value }
    }
    return news
  }

  /// While another desktop runs, that one writes to the same settings. So whatever has changed is
  /// the user's own, and no pick.
  package mutating func readFromAnotherDesktop(_ now: Look) {
    for (role, value) in now
    where value.keys != shown[role]?.keys && kindOfOurChange(to: value, role) == nil {
      own[role] = value
    }
    shown = now
  }

  /// The role that decides the side comes first, since the others go by it.
  private func changes(in now: Look) -> [(Role, RoleValue)] {
    now.filter { shown[$0.key] != nil && $0.value.keys != shown[$0.key]?.keys }
      .sorted { $0.value.scheme != nil && $1.value.scheme == nil }
  }

  private func kindOfOurChange(to value: RoleValue, _ role: Role) -> Change? {
    // A tool that is cut off may have written its keys and not yet the name.
    if let name = unconfirmed[role], [name, shown[role]?.name].contains(value.name) {
      return .write
    }
    if unconfirmed[role] == nil, unconfirmed[.globalTheme] != nil { return .write }
    return echoes[role]?.contains(value.name) == true ? .echo : nil
  }

  private func kindOfChange(in role: Role, _ now: Look, _ hookSides: Set<Scheme>) -> Change {
    guard let value = now[role] else { return .rewrite }
    if let ours = kindOfOurChange(to: value, role) { return ours }
    guard role.hasSide else { return .setting }
    let hasTurned = now.side != shown.side
    let wasOurs = displacedRoles.contains(role) && picks[now.side]?[role]?.name != value.name
    if wasOurs, value.name == shown[role]?.name, !hasTurned { return .rewrite }
    // A hook for the user's own side has no reason to change anything, except to turn it back.
    return hookSides.contains(hasTurned ? now.side : own.side.opposite) ? .hook : .pick
  }

  private func flip(by pick: RoleValue, _ role: Role, after before: Ledger, _ themes: ThemePairs)
    -> Scheme?
  {
    if let side = pick.scheme?.side { return side == before.shown.side ? nil : side }
    // Without colours of the desktop's own, the GTK theme is the look. On the side that we have
    // turned it to, one for the user's own side could not show.
    let isTheLook = role == .gtkTheme && shown[.colors] == nil
    let isForOwnSide = shown.side != own.side && themes.side(of: pick.name, role) == own.side
    return isTheLook && isForOwnSide ? own.side : nil
  }

  /// It holds for both sides, unless it replaces what was configured for this one.
  private mutating func takeSetting(
    _ value: RoleValue, _ role: Role, after before: Ledger, _ circumstances: Circumstances
  ) {
    let former = before.shown[role]?.keys ?? [:]
    let changed = Set(former.keys).union(value.keys.keys).filter { former[$0] != value.keys[$0] }
    let replacesOurs = changed.contains { own[role]?.keys[$0] != former[$0] }
    if replacesOurs, let typed = circumstances.configured[shown.side]?[role] {
      overruled[shown.side, default: [:]][role] = typed
      if role != .wallpaper || !circumstances.hasTwoWallpapers {
        picks[shown.side, default: [:]][role] = value.withoutCopies
        return
      }
    }
    // The other keys may be ours.
    for place in changed { own[role]?.keys[place] = value.keys[place] }
    if own[role]?.keys == value.keys { own[role] = value }
  }

  /// It joins the side that it suits, and its partner the other.
  private mutating func takePick(
    _ value: RoleValue, _ role: Role, after before: Ledger, isInFlip: Bool,
    _ circumstances: Circumstances
  ) {
    guard let former = own[role] else { return }
    let themes = circumstances.themes
    let side = themes.side(suitedBy: value, role) ?? shown.side
    let isFormerOnOtherSide = (themes.side(suitedBy: former, role) ?? before.own.side) != side
    let other = isFormerOnOtherSide ? former : picks[side.opposite]?[role]
    let typed = circumstances.configured[side]?[role]
    if !isInFlip, side == shown.side, before.displacedRoles.contains(role), let typed {
      overruled[side, default: [:]][role] = typed
    }
    picks[side, default: [:]][role] = value.withoutCopies

    let needsContrast = value.isHighContrast || former.isHighContrast
    let heir =
      typed == nil ? themes.successor(of: other?.name, to: value.name, role, on: side) : nil
    if value.scheme != nil && isInFlip || [shown.side, side].contains(own.side) || needsContrast {
      own[role] = value
      let isKept = heir == nil && other?.isHighContrast == false
      picks[side.opposite, default: [:]][role] = isKept ? other?.withoutCopies : nil
    } else if let heir {
      own[role] = heir == value.name ? value : RoleValue(named: heir, scheme: former.scheme)
      picks[own.side]?[role] = nil
    }
  }
}

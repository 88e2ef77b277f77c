/// The user's own look on one desktop, and what stands in its place. A value that is not the one
/// last seen or written is the user's. It does no I/O.
package struct Ledger: Equatable, Sendable {
  /// What was new in a reading of the desktop.
  package struct News: Equatable, Sendable {
    /// The user has turned the desktop to this side.
    package var flip: Scheme?
    package var hasUsersChanges = false
    /// A hook, or a write that was not seen to its end, has turned it.
    package var wasTurnedForUs = false

    package init() {}
  }

  package var own: Look
  /// As last read.
  package var shown: Look
  /// What the user has last picked on each side.
  package var picks: [Scheme: Look] = [:]
  /// The names of the writes that have begun, and whose results have not been read.
  package var unconfirmed: [Role: String] = [:]
  /// Whether duskd answers for the desktop's look: it drives it, or has yet to put it back.
  package var isInCharge = false

  package init(own: Look) {
    self.own = own
    shown = own
  }

  /// The roles that may not have the user's own value.
  package var displacedRoles: [Role] {
    Role.allCases.filter { unconfirmed[$0] != nil || own[$0]?.keys != shown[$0]?.keys }
  }

  /// Takes a reading. `hookSides` are the schemes for which hooks have just run, and may have set
  /// the desktop.
  @discardableResult
  package mutating func read(_ now: Look, hookSides: Set<Scheme> = []) -> News {
    let changed = now.filter { shown[$0.key] != nil && $0.value.keys != shown[$0.key]?.keys }
    let byOthers = changed.filter { !isResultOfWrite($0.value, $0.key) }
    let hasTurned = now.side != shown.side
    let othersTurnedIt = hasTurned && byOthers.values.contains { $0.scheme != nil }
    // A change counts as a hook's only if one has run for the side that is not the user's own.
    let isByHook =
      hookSides.contains(own.side.opposite) && (!othersTurnedIt || hookSides.contains(now.side))
    var news = News()
    news.hasUsersChanges = !byOthers.isEmpty
    if othersTurnedIt, !isByHook { news.flip = now.side }
    news.wasTurnedForUs = hasTurned && news.flip == nil

    let wasOnOwnSide = shown.side == own.side
    let isOnOwnSide = now.side == own.side
    own = now.merging(own.filter { now[$0.key] != nil }) { $1 }
    for (role, value) in byOthers {
      guard role.hasSide else {
        adoptChangedKeys(of: value, role)
        continue
      }
      // A desktop may rewrite the keys of a theme that we have set, as at a login. That is no pick.
      let isRewritten = value.name == shown[role]?.name && !hasTurned
      if isRewritten, own[role]?.keys != shown[role]?.keys,
        picks[now.side]?[role]?.name != value.name
      {
        continue
      }
      if isByHook {
        if hookSides.count == 1, let side = hookSides.first { pick(value, role, on: side) }
        continue
      }
      // The side that a flip leaves keeps what it had.
      if news.flip != nil, wasOnOwnSide, let former = own[role] {
        pick(former, role, on: shown.side)
      }
      pick(value, role, on: now.side)
      let isForBothSides = value.isHighContrast || own[role]?.isHighContrast == true
      if news.flip != nil || isOnOwnSide || isForBothSides { own[role] = value }
    }
    // The same keys may have a newer name, or newer copies.
    for (role, value) in now where value.keys == own[role]?.keys {
      if unconfirmed.isEmpty, now.side == own.side { own[role] = value }
    }
    shown = now
    return news
  }

  /// Takes whatever has changed for the user's own, and for no pick. While another desktop runs,
  /// that one writes to the same settings.
  package mutating func readFromAnotherDesktop(_ now: Look) {
    for (role, value) in now
    where value.keys != shown[role]?.keys && !isResultOfWrite(value, role) {
      own[role] = value
    }
    shown = now
  }

  /// Nothing is to be put back in these roles.
  package mutating func giveUp(_ roles: some Sequence<Role>) {
    for role in roles {
      own[role] = shown[role]
      unconfirmed[role] = nil
    }
  }

  /// A tool that is cut off may have written its keys and not yet the name.
  private func isResultOfWrite(_ value: RoleValue, _ role: Role) -> Bool {
    guard let name = unconfirmed[role] else { return unconfirmed[.globalTheme] != nil }
    return value.name == name || value.name == shown[role]?.name
  }

  /// Only the keys that the user has changed become their own. The rest may be ours.
  private mutating func adoptChangedKeys(of value: RoleValue, _ role: Role) {
    let before = shown[role]?.keys ?? [:]
    for place in Set(before.keys).union(value.keys.keys) where before[place] != value.keys[place] {
      own[role]?.keys[place] = value.keys[place]
    }
    if own[role]?.keys == value.keys { own[role] = value }
  }

  private mutating func pick(_ value: RoleValue, _ role: Role, on side: Scheme) {
    guard role.hasSide, value.scheme?.side ?? side == side else { return }
    picks[side, default: [:]][role] = RoleValue(
      name: value.name, keys: value.keys, scheme: value.scheme)
  }
}

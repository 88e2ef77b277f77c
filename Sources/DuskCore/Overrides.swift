/// Seconds since 1970, UTC.
package typealias UnixTime = Int

/// Those that can be stored and signalled.
package let validTimes: Range<UnixTime> = 0..<1 << 40

/// The mode of every app that has none of its own.
package struct SessionOverride: Equatable, Sendable {
  package var mode: Mode
  /// When a toggle set the mode under a schedule. It then lasts until the next switch only.
  package var heldSince: UnixTime?
  /// When it ends by itself.
  package var until: UnixTime?

  package init(_ mode: Mode, heldSince: UnixTime? = nil, until: UnixTime? = nil) {
    self.mode = mode
    self.heldSince = mode == .follow ? nil : heldSince
    self.until = mode == .follow ? nil : until
  }
}

/// Everything that the user has chosen, and the daemon stores.
package struct Overrides: Equatable, Sendable {
  package static let appLimit = 4096

  package struct Entry: Equatable, Sendable {
    package let app: AppID
    package let scheme: Scheme
  }

  package enum Edit: Equatable, Sendable {
    case session(SessionOverride)
    case app(AppID, Mode)
    case inversion(AppID, Inversion)
  }

  package private(set) var session = SessionOverride(.follow)
  /// Sorted by id, so that a save need not sort.
  package private(set) var apps: [Entry] = []
  /// Without those that are `never`.
  package private(set) var inversions: [AppID: Inversion] = [:]

  package init() {}

  /// The ids under which anything is stored.
  package var ids: [AppID] { apps.map(\.app) + inversions.keys }

  package subscript(app: AppID) -> Mode {
    let index = position(of: app)
    return index < apps.count && apps[index].app == app ? Mode(apps[index].scheme) : .follow
  }

  package func hasRoom(for edit: Edit) -> Bool {
    switch edit {
    case .session, .app(_, .follow), .inversion(_, .never): true
    case .app(let app, _): apps.count < Self.appLimit || self[app] != .follow
    case .inversion(let app, _): inversions.count < Self.appLimit || inversions[app] != nil
    }
  }

  /// The edit that puts the subject of `edit` back to what it is here.
  package func inverse(of edit: Edit) -> Edit {
    switch edit {
    case .session: .session(session)
    case .app(let app, _): .app(app, self[app])
    case .inversion(let app, _): .inversion(app, inversions[app] ?? .never)
    }
  }

  /// Returns whether anything changed.
  @discardableResult
  package mutating func apply(_ edit: Edit) -> Bool {
    guard edit != inverse(of: edit) else { return false }
    switch edit {
    case .session(let new):
      session = new
    case .app(let app, let mode):
      let index = position(of: app)
      if self[app] != .follow { apps.remove(at: index) }
      if let scheme = mode.scheme { apps.insert(Entry(app: app, scheme: scheme), at: index) }
    case .inversion(let app, let inversion):
      inversions[app] = inversion == .never ? nil : inversion
    }
    return true
  }

  private func position(of app: AppID) -> Int {
    bisect(after: -1, by: apps.count) { apps[$0].app >= app }
  }
}

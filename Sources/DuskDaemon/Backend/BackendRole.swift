import DBus
import DuskCore

/// Whether the portal has duskd as its Settings backend, and so where the system scheme is to be
/// found: a portal that asks us only repeats our own answer. It does no I/O.
///
/// The role shows by observation. A portal chooses its backends when it starts, and we read every
/// new one. If it takes `color-scheme` from us, its question arrives before its answer.
package enum BackendRole: Equatable {
  /// The portal, if there is one, has the desktop's value.
  case unused(portal: BusName?)
  /// This portal has asked us, so the value is at the desktop's own backends.
  case serving(portal: BusName)
  /// The portal that used us has gone. Until the next shows otherwise, we act as before.
  case betweenPortals(next: BusName?)

  /// A nil scheme means that there is nothing to be learned there for now.
  package enum Event {
    case portalChanged(BusName?)
    case askedForScheme(by: BusName)
    case portalGave(SystemScheme?)
    case desktopGave(SystemScheme?)
    case portalSignalled(Value)
  }

  package enum Action: Equatable {
    case believe(SystemScheme?)
    /// Announce our scheme to the new portal, and read the desktop's backends.
    case beginServing
    /// If this signal was not ours, it leaked from another backend and must be corrected.
    case checkSignal(Value)
  }

  /// While we are not in use, a signal of ours could only leak to apps.
  package var isInUse: Bool {
    switch self {
    case .unused: false
    case .serving, .betweenPortals: true
    }
  }

  package mutating func handle(_ event: Event) -> Action? {
    switch (self, event) {
    case (.unused, .portalChanged(let portal)):
      self = .unused(portal: portal)
      return nil
    case (.serving, .portalChanged(let portal)), (.betweenPortals, .portalChanged(let portal)):
      self = .betweenPortals(next: portal)
      return nil

    case (.unused(let portal), .askedForScheme(let asker)),
      (.betweenPortals(let portal), .askedForScheme(let asker)):
      // Anyone may call a backend, as the doctor does.
      guard asker == portal else { return nil }
      self = .serving(portal: asker)
      return .beginServing
    case (.serving, .askedForScheme):
      return nil

    case (.unused, .portalGave(let scheme)), (.betweenPortals(nil), .portalGave(let scheme)):
      return .believe(scheme)
    case (.betweenPortals(let portal?), .portalGave(let scheme)):
      // It answered without asking us.
      self = .unused(portal: portal)
      return .believe(scheme)
    case (.serving, .portalGave):
      return nil

    case (.serving, .desktopGave(let scheme)), (.betweenPortals, .desktopGave(let scheme)):
      return .believe(scheme)
    case (.unused, .desktopGave):
      return nil

    case (.serving, .portalSignalled(let value)):
      return .checkSignal(value)
    case (.unused, .portalSignalled), (.betweenPortals, .portalSignalled):
      return nil
    }
  }
}

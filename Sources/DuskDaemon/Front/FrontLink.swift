import DBus
import DuskBus

/// How the daemon stands with the portal's front, and so what to send there. It does no I/O.
struct FrontLink {
  private enum Phase {
    case noPortal
    /// It may have a front. `order` is what `enable` or `disable` has last said.
    case unattached(portal: BusName, order: Bool?)
    case withoutFront(portal: BusName)
    /// `views` are as the front has them.
    case attached(portal: BusName, isActive: Bool, views: FrontUpdate)
  }

  private var phase = Phase.noPortal

  var portal: BusName? {
    switch phase {
    case .noPortal: nil
    case .unattached(let portal, _), .withoutFront(let portal), .attached(let portal, _, _): portal
    }
  }

  var isAttached: Bool { if case .attached = phase { true } else { false } }
  var isInUse: Bool { if case .attached(_, true, _) = phase { true } else { false } }

  mutating func portalChanged(to owner: BusName?) {
    if owner != portal { phase = owner.map { .unattached(portal: $0, order: nil) } ?? .noPortal }
  }

  /// The portal itself has answered a call that a front would have taken.
  mutating func portalHasNoFront() {
    if case .unattached(let portal, _) = phase { phase = .withoutFront(portal: portal) }
  }

  /// Returns the reply, but for the apps' modes. Nil unless `sender` is the portal's connection.
  mutating func attach(_ sender: BusName, claimingActive: Bool, views: FrontUpdate)
    -> FrontUpdate?
  {
    guard sender == portal else { return nil }
    // An order that crossed the request is newer than the front's claim.
    let isActive =
      switch phase {
      case .unattached(_, let order): order ?? claimingActive
      case .attached(_, let isActive, _): isActive
      case .noPortal, .withoutFront: claimingActive
      }
    phase = .attached(portal: sender, isActive: isActive, views: views)
    var reply = views
    reply.isActive = isActive
    return reply
  }

  // Each of these returns what to send to the portal's connection, if anything.

  mutating func setActive(_ isActive: Bool) -> FrontUpdate? {
    switch phase {
    case .unattached(let portal, _): phase = .unattached(portal: portal, order: isActive)
    case .attached(let portal, _, let views):
      phase = .attached(portal: portal, isActive: isActive, views: views)
    case .noPortal, .withoutFront: break
    }
    var update = message(FrontUpdate())
    update?.isActive = isActive
    return update
  }

  /// With `again`, they are sent even if they have not changed.
  mutating func show(_ views: FrontUpdate, again: Bool = false) -> FrontUpdate? {
    guard case .attached(let portal, let isActive, let shown) = phase else { return message(views) }
    guard again || views != shown else { return nil }
    phase = .attached(portal: portal, isActive: isActive, views: views)
    return views
  }

  /// A front that is not attached, whatever went wrong, is invited to try again.
  func message(_ update: FrontUpdate) -> FrontUpdate? {
    switch phase {
    case .attached:
      return update
    case .unattached:
      var invitation = FrontUpdate()
      invitation.invitesToAttach = true
      return invitation
    case .noPortal, .withoutFront:
      return nil
    }
  }
}

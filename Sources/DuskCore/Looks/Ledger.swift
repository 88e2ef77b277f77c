/// The user's own look on one desktop, and what stands in its place. It does no I/O.
package struct Ledger: Equatable, Sendable {
  package var own: Look
  /// As last read.
  package var shown: Look
  /// What the user has picked for one side alone.
  package var picks: [Scheme: Look] = [:]
  /// The configured names in whose place the user has since picked something else, until they change.
  package var overruled: ConfiguredLooks = [:]
  /// The names of the writes that have begun, and whose results have not been read.
  package var unconfirmed: [Role: String] = [:]
  /// The names that our writes have replaced, until the desktop can no longer write them back.
  package var echoes: [Role: Set<String>] = [:]
  /// The roles whose own values went with a damaged file, until `disable` has said so.
  package var lostRoles: [Role] = []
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

  /// The name that is configured for a role, unless the user's pick is newer.
  package func name(of role: Role, on side: Scheme, in configured: ConfiguredLooks) -> String? {
    configured[side]?[role] == overruled[side]?[role] ? nil : configured[side]?[role]
  }

  package mutating func beginWrite(of name: String, _ role: Role) {
    unconfirmed[role] = name
    echoes[role, default: []].insert(shown[role]?.name ?? "")
  }

  /// Nothing is to be put back in these roles.
  package mutating func giveUp(_ roles: some Sequence<Role>) {
    for role in roles {
      own[role] = shown[role]
      unconfirmed[role] = nil
    }
  }
}

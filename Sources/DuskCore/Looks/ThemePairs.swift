/// Which themes are each other's light and dark variants.
package protocol ThemePairs {
  func isInstalled(_ name: String, _ role: Role) -> Bool
  /// Nil if it suits both.
  func side(of name: String, _ role: Role) -> Scheme?
  /// The theme itself if it suits that side, or else its variant that does.
  func partner(of name: String, _ role: Role, for wanted: Scheme) -> String?
}

extension ThemePairs {
  /// Nil if it goes with whichever side it is picked on.
  func side(suitedBy value: RoleValue, _ role: Role) -> Scheme? {
    value.scheme?.side ?? (role.hasVariants && !role.isTrim ? side(of: value.name, role) : nil)
  }

  /// What takes the place of the `other` side's theme once the user has picked one on `side`. Nil
  /// keeps it: the pick has nothing for that side, or the theme was chosen for that side alone.
  func successor(of other: String?, to pick: String, _ role: Role, on side: Scheme) -> String? {
    guard role.hasVariants else { return nil }
    let othersSide = other.flatMap { self.side(of: $0, role) }
    if let other, othersSide != nil {
      guard let twin = partner(of: other, role, for: side), twin != pick else { return nil }
    }
    // Icons may suit both sides. A GTK theme has one, even if its files do not tell it.
    if self.side(of: pick, role) == nil, role != .gtkTheme || othersSide == nil { return pick }
    return partner(of: pick, role, for: othersSide ?? side.opposite)
  }
}

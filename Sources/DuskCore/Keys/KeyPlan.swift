/// A key that does something on the desktop.
package struct KeyBinding: Sendable {
  package let chord: Chord
  /// Nil if it does anything else.
  package let shortcut: Shortcut?
  /// Whether duskd has made it, and so may move it.
  package let isOurs: Bool

  package init(_ chord: Chord, for shortcut: Shortcut? = nil, isOurs: Bool = false) {
    (self.chord, self.shortcut, self.isOurs) = (chord, shortcut, isOurs)
  }
}

/// Chooses duskd's keys among those that the desktop has left free.
package struct KeyPlan {
  private let wanted: WantedKeys
  private let bindings: [KeyBinding]

  package init(_ wanted: WantedKeys, among bindings: [KeyBinding]) {
    (self.wanted, self.bindings) = (wanted, bindings)
  }

  /// The best first. A key that works already comes before the usual ones.
  package func freeKeys(for shortcut: Shortcut) -> [Chord] {
    var taken = bindings.filter { !$0.isOurs && $0.shortcut != shortcut }.map(\.chord)
    // A key that is asked for by name is taken from our other shortcut, which then moves.
    for other in Shortcut.allCases where other != shortcut && wanted[shortcut] == nil {
      taken += wanted[other] ?? ourKeys(for: other)
    }
    return (wanted[shortcut] ?? ourKeys(for: shortcut) + shortcut.usualKeys)
      .filter { !taken.contains($0) }
  }

  /// The same, but none where an entry of the user's own does the job on the best of them.
  package func keysToBind(for shortcut: Shortcut) -> [Chord] {
    let free = freeKeys(for: shortcut)
    return free.first.flatMap { binding(of: shortcut, on: $0) }?.isOurs == false ? [] : free
  }

  package func isBound(_ shortcut: Shortcut) -> Bool {
    freeKeys(for: shortcut).first.flatMap { binding(of: shortcut, on: $0) } != nil
  }

  private func ourKeys(for shortcut: Shortcut) -> [Chord] {
    bindings.filter { $0.isOurs && $0.shortcut == shortcut }.map(\.chord)
  }

  private func binding(of shortcut: Shortcut, on chord: Chord) -> KeyBinding? {
    bindings.first { $0.shortcut == shortcut && $0.chord == chord }
  }
}

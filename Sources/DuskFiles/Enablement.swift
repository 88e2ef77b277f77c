import Linux

/// The user's last word on duskd as a whole. Nothing else stores that: whatever `enable` sets up is an
/// effect, which can be there or not.
package enum Enablement: String, CaseIterable, Sendable {
  /// This turns on `sync = auto`, and has the doctor expect every step.
  case enabled
  /// Overrides outlast `disable`, so this has the daemon leave terminals alone.
  case disabled = "terminals-off"

  /// Nil before `enable`, and after a `disable` that had nothing to hold back.
  package init?(_ folders: Folders) {
    guard let found = Self.allCases.first(where: { Files.exists($0.marker(in: folders)) }) else {
      return nil
    }
    self = found
  }

  /// At most one is there.
  package func marker(in folders: Folders) -> String { "\(folders.state)/duskd/\(rawValue)" }
}

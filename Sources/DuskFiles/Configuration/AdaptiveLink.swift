import DuskCore
import Linux

/// A symlink that the daemon points at the light or the dark variant of a file.
package struct AdaptiveLink: Equatable, Sendable {
  package let name: String
  package var path = ""
  package var light = ""
  package var dark = ""
  package var app: AppID?

  /// Whether a real file is in the link's place.
  package var isBlocked: Bool { Files.exists(path) && Files.linkTarget(path) == nil }
}

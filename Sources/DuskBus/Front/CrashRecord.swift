import Linux

/// The starts of fronts that have not ended in good order. A front takes the portal down with it,
/// so one that keeps failing is left out.
package struct CrashRecord {
  private static let limit = 3
  private static let seconds = 60

  private let path: String

  package init(in folder: String) { path = folder + "/front-starts" }

  /// That of this login's fronts. Nil if there is no runtime folder.
  package init?(_ folders: Folders) {
    guard let runtime = folders.runtime else { return nil }
    self.init(in: runtime + "/duskd")
  }

  /// Whether a front has started and not ended in good order. One that is off the bus has failed.
  package var frontIsRunningOrHasFailed: Bool { Files.exists(path) }

  package func noteStart() throws {
    let now = Int(EventLoop.now.components.seconds)
    let recent = (Files.text(path)?.words ?? []).compactMap { Int($0) }
      .filter { (now - Self.seconds...now).contains($0) }
    guard recent.count < Self.limit else {
      throw InputError("it has failed \(Self.limit) times in \(Self.seconds) seconds")
    }
    let text = (recent + [now]).map { "\($0)\n" }.joined()
    try Files.replace(path, with: Array(text.utf8), mode: 0o600, durably: false)
  }

  package func noteCleanEnd() { try? Files.remove(path) }
}

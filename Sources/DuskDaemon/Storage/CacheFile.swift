import Linux

/// One line that is worth remembering across restarts. It is written off the loop.
final class CacheFile {
  private(set) var text: String?
  private let path: String
  private let disk: Background
  /// So that nothing piles up behind a stalled disk.
  private let writes = OneAtATime()

  init(path: String, disk: Background) {
    self.path = path
    self.disk = disk
    text = (try? Files.read(path, limit: 1024)).map { String(bytes: $0).trimmed }
  }

  func store(_ text: String) {
    guard text != self.text else { return }
    self.text = text
    writes.run { [unowned self] done in write(text, then: done) }
  }

  private func write(_ text: String, then done: @escaping () -> Void) {
    disk.run { [path] in
      do {
        try Files.replace(path, with: "\(text)\n".rawBytes, mode: 0o600, durably: false)
      } catch {
        Log.debug("\(error)")
      }
    } then: {
      done()
    }
  }
}

import Posix
import Text

/// One line that is worth remembering across restarts. It is written off the loop.
final class CacheFile {
  private(set) var text: String?
  private var isWriting = false
  private var written: String?
  private let path: String
  private let background: Background

  init(path: String, worker: Worker, loop: EventLoop) throws(SystemError) {
    self.path = path
    background = try Background(on: loop, sharing: worker)
    text = (try? Files.read(path, limit: 1024)).map { String(bytes: $0).trimmed }
    written = text
  }

  func store(_ text: String) {
    self.text = text
    write()
  }

  /// One write at a time, so that nothing piles up behind a stalled disk.
  private func write() {
    guard !isWriting, let text, text != written else { return }
    isWriting = true
    written = text
    background.run { [path] in
      do {
        try Files.replace(path, with: "\(text)\n".rawBytes, mode: 0o600, durably: false)
      } catch {
        Log.debug("\(error)")
      }
    } then: { [unowned self] in
      isWriting = false
      write()
    }
  }
}

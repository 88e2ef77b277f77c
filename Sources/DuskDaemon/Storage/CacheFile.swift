import DuskCore
import Posix
import Text

/// One line that is worth remembering across restarts, and harmless to lose.
final class CacheFile {
  private(set) var text: String?
  private var written: String?
  private(set) var isWriting = false
  private let path: String
  private let worker: Worker
  private let finished: Mailbox<Void>
  private var delivery: Subscription?

  init(path: String, worker: Worker, loop: EventLoop) throws(SystemError) {
    self.path = path
    self.worker = worker
    text = (try? Files.read(path, limit: 256)).map { String(bytes: $0).trimmed }
    written = text
    finished = try Mailbox(on: loop)
    delivery = finished.deliver(on: loop) { [unowned self] _ in
      isWriting = false
      write()
    }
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
    worker.run { [path, finished] in
      do {
        try Files.replace(path, with: Array("\(text)\n".utf8), mode: 0o600, durably: false)
      } catch {
        Log.debug("\(error)")
      }
      finished.post(())
    }
  }
}

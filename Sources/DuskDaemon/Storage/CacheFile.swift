import DuskCore
import Posix
import Text

/// One line that is worth remembering across restarts. It is written off the loop.
final class CacheFile {
  private(set) var text: String?
  private var written: String?
  private(set) var isWriting = false
  private(set) var hasFailed = false
  /// The disk has what was last stored, or has refused it.
  var onWritten: () -> Void = {}
  private let path: String
  private let isDurable: Bool
  private let worker: Worker
  private let finished: Mailbox<Bool>
  private var delivery: Subscription?

  init(path: String, isDurable: Bool = false, worker: Worker, loop: EventLoop) throws(SystemError) {
    self.path = path
    self.isDurable = isDurable
    self.worker = worker
    text = (try? Files.read(path, limit: 1024)).map { String(bytes: $0).trimmed }
    written = text
    finished = try Mailbox(on: loop)
    delivery = finished.deliver(on: loop) { [unowned self] succeeded in
      hasFailed = !succeeded
      isWriting = false
      write()
      if !isWriting { onWritten() }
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
    worker.run { [path, isDurable, finished] in
      do {
        try Files.replace(path, with: "\(text)\n".rawBytes, mode: 0o600, durably: isDurable)
        finished.post(true)
      } catch {
        if isDurable { Log.warning("\(error)") } else { Log.debug("\(error)") }
        finished.post(false)
      }
    }
  }
}

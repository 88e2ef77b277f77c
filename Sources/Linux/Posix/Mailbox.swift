import CLinux
import Glibc
import Synchronization

/// Carries values from any thread to one that polls `descriptor`.
package final class Mailbox<Letter: Sendable>: Sendable {
  /// An eventfd that is readable while letters wait.
  package let descriptor: Descriptor
  private let letters = Mutex<[Letter]>([])

  package init() throws(SystemError) {
    descriptor = Descriptor(
      owning: try check("create an eventfd") { eventfd(0, Int32(EFD_CLOEXEC | EFD_NONBLOCK)) })
  }

  package func post(_ letter: Letter) {
    letters.withLock { $0.append(letter) }
    eventfd_write(descriptor.number, 1)
  }

  package func takeAll() -> [Letter] {
    var count: eventfd_t = 0
    eventfd_read(descriptor.number, &count)
    return letters.withLock { letters in
      defer { letters = [] }
      return letters
    }
  }

  package func deliver(on loop: EventLoop, to handler: @escaping (Letter) -> Void)
    -> EventLoop.Watch
  {
    loop.watch(descriptor.number) { _ in self.takeAll().forEach(handler) }
  }
}

/// A value that threads share.
package final class Shared<Value: Sendable>: Sendable {
  // Swift 6.0 crashes on a `Mutex<Value>` in a debug build.
  private let lock = Mutex(())
  private nonisolated(unsafe) var value: Value

  package init(_ value: Value) { self.value = value }

  package func withLock<Result: Sendable>(_ body: (inout Value) -> Result) -> Result {
    lock.withLock { _ in body(&value) }
  }
}

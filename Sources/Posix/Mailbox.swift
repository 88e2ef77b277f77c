import CLinux
import Glibc
import Synchronization

/// Carries values from any thread to one that polls `descriptor`.
package final class Mailbox<Letter: Sendable>: Sendable {
  /// Readable while letters wait.
  package let descriptor: Descriptor
  private let letters = Mutex<[Letter]>([])

  package init() throws(SystemError) { descriptor = try makeBell() }

  /// A mailbox that will be delivered on `loop`, and nowhere else. All such share one descriptor,
  /// since every one in the poll set adds to the time of every call.
  package init(on loop: EventLoop) throws(SystemError) {
    descriptor = if let bell = loop.sharedBell { bell } else { try makeBell() }
    loop.sharedBell = descriptor
  }

  package func post(_ letter: Letter) {
    letters.withLock { $0.append(letter) }
    eventfd_write(descriptor.number, 1)
  }

  package func takeAll() -> [Letter] {
    silence(descriptor)
    return takeLetters()
  }

  package func deliver(on loop: EventLoop, to handler: @escaping (Letter) -> Void) {
    guard descriptor === loop.sharedBell else {
      loop.watch(descriptor.number) { _ in self.takeAll().forEach(handler) }
      return
    }
    if loop.deliveries.isEmpty {
      loop.watch(descriptor.number) { [descriptor, unowned loop] _ in
        silence(descriptor)
        for deliver in loop.deliveries { deliver() }
      }
    }
    loop.deliveries.append { self.takeLetters().forEach(handler) }
  }

  private func takeLetters() -> [Letter] {
    letters.withLock { letters in
      defer { letters = [] }
      return letters
    }
  }
}

private func makeBell() throws(SystemError) -> Descriptor {
  Descriptor(
    owning: try check("create an eventfd") { eventfd(0, Int32(EFD_CLOEXEC | EFD_NONBLOCK)) })
}

private func silence(_ bell: Descriptor) {
  var count: eventfd_t = 0
  eventfd_read(bell.number, &count)
}

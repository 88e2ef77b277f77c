import CLinux
import Glibc
import Synchronization

/// Carries values from any thread to one that polls `descriptor`.
package final class Mailbox<Letter: Sendable>: Sendable {
  /// An eventfd that is readable while letters wait.
  package let descriptor: Descriptor
  private let letters = Mutex<[Letter]>([])

  package init() throws(SystemError) { descriptor = try .eventCounter() }

  /// A mailbox that will be delivered on `loop`, and nowhere else.
  package init(on loop: EventLoop) throws(SystemError) {
    let room = if let room = loop.mailRoom { room } else { try MailRoom(on: loop) }
    loop.mailRoom = room
    descriptor = room.descriptor
  }

  package func post(_ letter: Letter) {
    letters.withLock { $0.append(letter) }
    eventfd_write(descriptor.number, 1)
  }

  package func takeAll() -> [Letter] {
    descriptor.resetEventCounter()
    return takeLetters()
  }

  package func deliver(on loop: EventLoop, to handler: @escaping (Letter) -> Void) -> Subscription {
    if let room = loop.mailRoom, room.descriptor === descriptor {
      return room.add { self.takeLetters().forEach(handler) }
    }
    let watch = loop.watch(descriptor.number) { _ in self.takeAll().forEach(handler) }
    return Subscription { withExtendedLifetime(watch) {} }
  }

  private func takeLetters() -> [Letter] {
    letters.withLock { letters in
      defer { letters = [] }
      return letters
    }
  }
}

/// The one descriptor that a loop's mailboxes share, since every descriptor in the poll set adds
/// to the time of every call.
final class MailRoom {
  let descriptor: Descriptor
  private var watch: EventLoop.Watch?
  private var deliveries: [(id: Int, deliver: () -> Void)] = []
  private var lastID = 0

  init(on loop: EventLoop) throws(SystemError) {
    descriptor = try .eventCounter()
    watch = loop.watch(descriptor.number) { [unowned self] _ in
      descriptor.resetEventCounter()
      for delivery in deliveries { delivery.deliver() }
    }
  }

  func add(_ deliver: @escaping () -> Void) -> Subscription {
    lastID += 1
    deliveries.append((lastID, deliver))
    return Subscription { [weak self, id = lastID] in self?.deliveries.removeAll { $0.id == id } }
  }
}

extension Descriptor {
  fileprivate static func eventCounter() throws(SystemError) -> Descriptor {
    Descriptor(
      owning: try check("create an eventfd") { eventfd(0, Int32(EFD_CLOEXEC | EFD_NONBLOCK)) })
  }

  fileprivate func resetEventCounter() {
    var count: eventfd_t = 0
    eventfd_read(number, &count)
  }
}

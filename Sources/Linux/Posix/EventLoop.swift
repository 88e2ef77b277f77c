import Glibc

/// One `poll` loop. It sleeps without a timeout unless a timer is pending. Not thread-safe.
package final class EventLoop {
  package struct Events: OptionSet, Sendable {
    package let rawValue: Int16
    package init(rawValue: Int16) { self.rawValue = rawValue }

    package static let readable = Events(rawValue: Int16(POLLIN))
    package static let writable = Events(rawValue: Int16(POLLOUT))
    package static let hangUp = Events(rawValue: Int16(POLLHUP))
    package static let error = Events(rawValue: Int16(POLLERR | POLLNVAL))
  }

  /// Interest in a descriptor, until released.
  package final class Watch {
    fileprivate let entry: WatchEntry

    fileprivate init(_ entry: WatchEntry) { self.entry = entry }

    deinit { entry.handler = nil }

    /// While empty, the descriptor is not polled at all, not even for a hang-up.
    package var events: Events {
      get { entry.events }
      set { entry.events = newValue }
    }
  }

  /// A handler that runs once, unless this is released before.
  package typealias Timer = Subscription

  fileprivate final class WatchEntry {
    let descriptor: Int32
    var events: Events
    var handler: ((Events) -> Void)?

    init(_ descriptor: Int32, _ events: Events, _ handler: @escaping (Events) -> Void) {
      self.descriptor = descriptor
      self.events = events
      self.handler = handler
    }
  }

  private final class TimerEntry {
    let deadline: Duration
    var handler: (() -> Void)?

    init(_ deadline: Duration, _ handler: @escaping () -> Void) {
      self.deadline = deadline
      self.handler = handler
    }
  }

  /// Made by its first `Background`.
  var returns: Background.Returns?

  private var watches: [WatchEntry] = []
  private var timers: [TimerEntry] = []
  private var requests: [pollfd] = []

  package init() {}

  /// Monotonic time, since an arbitrary moment.
  package static var now: Duration { Duration(on: CLOCK_MONOTONIC) }

  package func watch(
    _ descriptor: Int32, for events: Events = .readable, _ handler: @escaping (Events) -> Void
  ) -> Watch {
    let entry = WatchEntry(descriptor, events, handler)
    watches.append(entry)
    return Watch(entry)
  }

  package func after(_ delay: Duration, _ handler: @escaping () -> Void) -> Timer {
    let entry = TimerEntry(Self.now + delay, handler)
    timers.append(entry)
    return Subscription { entry.handler = nil }
  }

  /// It cannot be called off. With no delay, it runs on the next turn, and so after its caller has returned.
  package func later(by delay: Duration = .zero, _ handler: @escaping () -> Void) {
    timers.append(TimerEntry(Self.now + delay, handler))
  }

  package func run(until isDone: () -> Bool) {
    while !isDone() { runOnce() }
  }

  /// Returns whether the condition came true in time.
  @discardableResult
  package func run(atMost limit: Duration, until isDone: () -> Bool) -> Bool {
    var isLate = false
    let timer = after(limit) { isLate = true }
    withExtendedLifetime(timer) { run { isLate || isDone() } }
    return isDone()
  }

  /// For a condition that no event announces. Returns whether it came true in time.
  @discardableResult
  package func keepAsking(atMost limit: Duration, until isDone: () throws -> Bool) rethrows -> Bool
  {
    let deadline = Self.now + limit
    while try !isDone() {
      guard Self.now < deadline else { return false }
      run(atMost: .milliseconds(10)) { false }
    }
    return true
  }

  /// With `timeout`, what another loop has to wait for on our behalf.
  package var interests: [Int32: Events] {
    let active = watches.filter { $0.handler != nil && !$0.events.isEmpty }
    return Dictionary(active.map { ($0.descriptor, $0.events) }) { $0.union($1) }
  }

  /// Sleeps until something is ready, and runs its handlers.
  package func runOnce(sleeping: Bool = true) {
    watches.removeAll { $0.handler == nil }
    timers.removeAll { $0.handler == nil }
    requests.removeAll(keepingCapacity: true)
    for watch in watches {
      let descriptor = watch.events.isEmpty ? -1 : watch.descriptor
      requests.append(pollfd(fd: descriptor, events: watch.events.rawValue, revents: 0))
    }
    if poll(&requests, nfds_t(requests.count), sleeping ? timeout : 0) > 0 {
      for index in requests.indices where requests[index].revents != 0 {
        // A copy, since the handler may release its own watch.
        let handler = watches[index].handler
        handler?(Events(rawValue: requests[index].revents))
      }
    }
    guard !timers.isEmpty else { return }
    let now = Self.now
    for timer in timers where timer.deadline <= now {
      let handler = timer.handler
      timer.handler = nil
      handler?()
    }
  }

  /// In milliseconds; -1 for none.
  package var timeout: Int32 {
    guard let deadline = timers.lazy.map(\.deadline).min() else { return -1 }
    let milliseconds = ((deadline - Self.now) / .milliseconds(1)).rounded(.up)
    return Int32(max(0, min(milliseconds, Double(Int32.max))))
  }
}

import Linux

/// Keeps us from restarting, without end, a service that dies as soon as it is up.
package struct RestartLimit {
  private var recent: [Duration] = []

  package init() {}

  package mutating func allowsAnother(at now: Duration = EventLoop.now) -> Bool {
    recent.removeAll { now - $0 > .seconds(60) }
    guard recent.count < 5 else { return false }
    recent.append(now)
    return true
  }
}

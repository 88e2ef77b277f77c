/// Keeps a handler or an exported object in place, until its owner releases it.
package final class Subscription {
  private let end: () -> Void

  package init(onRelease end: @escaping () -> Void) { self.end = end }

  deinit { end() }
}

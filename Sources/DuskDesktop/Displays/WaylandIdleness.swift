import CWayland
import Linux

/// Asks a compositor to say when the user has paused, by `ext-idle-notify-v1`.
final class WaylandIdleness {
  private let display: OpaquePointer
  /// libwayland writes to it from its callbacks.
  private let watch = UnsafeMutablePointer<IdleWatch>.allocate(capacity: 1)

  init(_ environment: Environment) throws {
    let socket = environment.folders.waylandSocket(environment["WAYLAND_DISPLAY"] ?? "")
    guard let display = wl_display_connect(socket.rawCString) else {
      throw InputError("the compositor cannot be reached at \(socket)")
    }
    self.display = display
    watch.initialize(to: IdleWatch())
    idle_watch_bind(watch, display)
    guard watch.pointee.seat != nil, watch.pointee.notifier != nil else {
      throw InputError("this compositor lacks ext_idle_notifier_v1")
    }
  }

  func wait(for pause: Duration) throws {
    idle_watch_start(watch, UInt32(clamping: Int(pause / .milliseconds(1))))
    while pause > .zero, !watch.pointee.is_idle {
      guard wl_display_dispatch(display) >= 0 else {
        throw InputError("the compositor has closed the connection")
      }
    }
  }
}

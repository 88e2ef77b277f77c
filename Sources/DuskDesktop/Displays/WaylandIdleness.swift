import CWayland
import Linux

/// Asks a compositor to say when the user has paused, by `ext-idle-notify-v1`.
func awaitPauseOnWayland(of length: Duration, in environment: Environment) throws {
  let socket = environment.folders.waylandSocket(environment["WAYLAND_DISPLAY"] ?? "")
  guard let display = wl_display_connect(socket.rawCString) else {
    throw InputError("the compositor cannot be reached at \(socket)")
  }
  // libwayland writes to it from its callbacks.
  let watch = UnsafeMutablePointer<IdleWatch>.allocate(capacity: 1)
  watch.initialize(to: IdleWatch())
  idle_watch_bind(watch, display)
  guard watch.pointee.seat != nil, watch.pointee.notifier != nil else {
    throw InputError("this compositor lacks ext_idle_notifier_v1")
  }
  idle_watch_start(watch, UInt32(clamping: Int(length / .milliseconds(1))))
  while length > .zero, !watch.pointee.is_idle {
    guard wl_display_dispatch(display) >= 0 else {
      throw InputError("the compositor has closed the connection")
    }
  }
}

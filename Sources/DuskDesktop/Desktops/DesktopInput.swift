import Linux

/// What a desktop can tell of the user's input. By default, its display is asked.
package protocol DesktopInput: InSession {
  /// The process of the window that has the focus. Nil if none has.
  func focusedProcess() throws -> Int32?
  /// Returns once there has been no input for that long. Throws if it cannot tell.
  func awaitPause(of length: Duration) throws
}

extension DesktopInput {
  package func focusedProcess() throws -> Int32? { try focusedProcessOnX11() }

  package func awaitPause(of length: Duration) throws {
    if session.display["WAYLAND_DISPLAY"] != nil {
      return try awaitPauseOnWayland(of: length, in: session.display)
    }
    let display = try X11Display(session.display)
    try awaitPause(of: length) { display.idleTime }
  }

  func focusedProcessOnX11() throws -> Int32? {
    guard session.display["WAYLAND_DISPLAY"] == nil else {
      throw InputError(
        translated(
          "this compositor does not tell which window has the focus; name the app with --app"))
    }
    return try X11Display(session.display).focusedProcess
  }

  /// It sleeps until the pause could first be complete, and only then asks again.
  func awaitPause(of length: Duration, asking idleTime: () -> Duration?) throws {
    guard idleTime() != nil else {
      throw InputError("this desktop does not tell how long there has been no input")
    }
    while let idle = idleTime(), idle < length { EventLoop().run(atMost: length - idle) { false } }
  }
}

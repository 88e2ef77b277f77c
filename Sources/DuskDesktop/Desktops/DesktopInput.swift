import Linux

/// Returns once there has been no input for that long.
package typealias PauseWaiter = (Duration) throws -> Void

/// What a desktop can tell of the user's input. By default, its display is asked.
package protocol DesktopInput: Sendable {
  /// The process of the window that has the focus. Nil if none has.
  func focusedProcess(in session: DesktopSession) throws -> Int32?
  /// Throws if it cannot tell when the user pauses.
  func pauseWaiter(in session: DesktopSession) throws -> PauseWaiter
}

extension DesktopInput {
  package func focusedProcess(in session: DesktopSession) throws -> Int32? {
    try focusedProcessOnX11(in: session)
  }

  package func pauseWaiter(in session: DesktopSession) throws -> PauseWaiter {
    if session.display["WAYLAND_DISPLAY"] != nil {
      return try WaylandIdleness(session.display).wait(for:)
    }
    let display = try X11Display(session.display)
    return try pauseWaiter { display.idleTime }
  }

  func focusedProcessOnX11(in session: DesktopSession) throws -> Int32? {
    guard session.display["WAYLAND_DISPLAY"] == nil else {
      throw InputError(
        translated(
          "this compositor does not tell which window has the focus; name the app with --app"))
    }
    return try X11Display(session.display).focusedProcess
  }

  /// It sleeps until the pause could first be complete, and only then asks again.
  func pauseWaiter(asking idleTime: @escaping () -> Duration?) throws -> PauseWaiter {
    guard idleTime() != nil else {
      throw InputError("this desktop does not tell how long there has been no input")
    }
    return { pause in
      while let idle = idleTime(), idle < pause { EventLoop().run(atMost: pause - idle) { false } }
    }
  }
}

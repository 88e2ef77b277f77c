import DBus
import Linux

/// The two keys, each with Super and D.
package enum Shortcut: CaseIterable, Sendable {
  case app, session

  package var title: String { self == .app ? "Super+Ctrl+D" : "Super+Shift+D" }
  package var arguments: [String] { ["toggle", "--notify"] + (self == .app ? ["--focused"] : []) }
  /// As GTK writes it.
  package var accelerator: String { self == .app ? "<Primary><Super>d" : "<Shift><Super>d" }

  package func command(_ duskctl: String = "duskctl") -> String {
    ([duskctl] + arguments).joined(separator: " ")
  }

  /// However GTK's form of it is spelt.
  func matches(_ accelerator: String) -> Bool {
    let synonyms = ["control": "primary", "ctrl": "primary", "mod4": "super"]
    func parts(_ text: String) -> Set<String> {
      Set(text.asciiLowercased.escaping(["<": " ", ">": " "]).words.map { synonyms[$0] ?? $0 })
    }
    return parts(accelerator) == parts(self.accelerator)
  }
}

/// Where a desktop publishes its night light.
package struct NightLight: Sendable {
  package let object: Endpoint
  /// The properties that have these values while it is on.
  package let whileOn: [String: Bool]
}

/// Returns once there has been no input for that long.
package typealias PauseWaiter = (Duration) throws -> Void

// What any desktop can tell through its display.
extension Desktop {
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
      throw InputError("\(title) does not tell how long there has been no input")
    }
    return { pause in
      while let idle = idleTime(), idle < pause { EventLoop().run(atMost: pause - idle) { false } }
    }
  }

  func adviceOnShortcuts(under place: String) -> String {
    let (app, session) = (Shortcut.app, Shortcut.session)
    return translated(
      "For the keys, add '{command}' for {key} and '{other-command}' for {other-key} under {place}.",
      [
        "command": app.command(), "key": app.title, "other-command": session.command(),
        "other-key": session.title, "place": place,
      ])
  }
}

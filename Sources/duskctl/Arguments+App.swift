import DBus
import DuskApps
import DuskBus
import DuskCore
import Linux

extension Arguments {
  /// What is not a valid id is looked up as a name.
  static func app(typed text: String) throws(UsageError) -> AppID {
    try parsed {
      if text.trimmed.isEmpty { return try AppID(text) }
      return try (try? AppID(text)) ?? InstalledApps(.current).app(named: text)
    }
  }

  /// Nil for the session. An empty value is an error, so that an unset variable cannot widen a change.
  func app() throws -> AppID? {
    guard [.app, .pid, .focused].count(where: has) <= 1 else {
      throw UsageError("--app, --pid and --focused exclude each other")
    }
    if let text = self[.app] { return try Self.app(typed: text) }
    if let text = self[.pid] {
      guard let pid = UInt32(text) else { throw UsageError("\(text.quoted) is not a process id") }
      return try Self.app(of: pid)
    }
    guard has(.focused) else { return nil }
    guard let pid = try DesktopJobs.findFocus.run(Nothing(), in: .current),
      !CallerKind.isOfDesktop(ProcessClues(of: pid, handle: nil, folders: .current))
    else {
      throw InputError(
        translated("no app's window has the focus; click one, or name the app with --app"))
    }
    return try Self.app(of: UInt32(pid))
  }

  private static func app(of pid: UInt32) throws -> AppID {
    guard pid != 0 else {
      throw InputError(translated("no app's window has the focus; click one first"))
    }
    let id = try Connection.sessionBus().ask(.appID(of: pid)).first?.string
    guard let app = try? AppID(id ?? "") else {
      throw InputError("process \(pid) is not running, or is a sandbox that names no app")
    }
    return app
  }
}

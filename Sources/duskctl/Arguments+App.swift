import DBus
import DuskApps
import DuskBus
import DuskCommandLine
import DuskCore
import Text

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
    switch (self[.app], self[.pid]) {
    case (nil, nil):
      return nil
    case (let text?, nil):
      return try Self.app(typed: text)
    case (nil, let text?):
      guard let pid = UInt32(text) else { throw UsageError("\(text.quoted) is not a process id") }
      let id = try Connection.sessionBus().ask(.appID(of: pid)).first?.string
      guard let app = try? AppID(id ?? "") else {
        throw InputError("process \(pid) is not running, or is a sandbox that names no app")
      }
      return app
    case (_?, _?):
      throw UsageError("--app and --pid exclude each other")
    }
  }
}

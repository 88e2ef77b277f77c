import DuskCore

/// A process that has windows. It does no I/O.
package struct WindowOwner {
  package let app: AppID
  /// Whether all that the app starts has the same claim to its id, as a launcher's games do.
  package let hasInheritedID: Bool
  package let process: ProcessClues

  /// Nil for a process that is no app.
  package init?(_ process: ProcessClues, _ identification: Identification?) {
    guard let identification, !CallerKind.isOfDesktop(process) else { return nil }
    app = identification.app
    hasInheritedID = [.sandbox, .run, .launcherScript, .unit, .helper].contains(identification.clue)
    self.process = process
  }

  package var pid: Int32 { process.pid }
  fileprivate var program: [String?] { [process.executable, process.calledProgram] }
}

extension [WindowOwner] {
  package func oldest(of app: AppID) -> WindowOwner? {
    owners(of: app).min { Int($0.process.startTime) ?? 0 < Int($1.process.startTime) ?? 0 }
  }

  /// An id that is only inherited counts for one program: that of `main`.
  package func processes(of app: AppID, main: WindowOwner?) -> [Int32] {
    owners(of: app).filter { !$0.hasInheritedID || $0.program == main?.program }.map(\.pid)
  }

  private func owners(of app: AppID) -> [WindowOwner] {
    // Steam can be without a window while its game has one.
    filter { $0.app == app && !($0.hasInheritedID && $0.process.isSteamGame) }
  }
}

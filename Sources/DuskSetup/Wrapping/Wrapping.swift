import DBus
import DuskApps
import DuskCore
import DuskLaunch
import Posix
import XDG

/// `wrap` and `unwrap`: changes the entries, and tells those who cache them.
package struct Wrapping {
  private let environment: Environment
  private let folders: Folders

  package init(_ environment: Environment) {
    self.environment = environment
    folders = Folders(environment)
  }

  package func wrap(_ typed: AppID, duskctl: String, forcesTheme: Bool) throws -> SetupReport {
    let installed = InstalledApps(folders)
    let app = try installed.app(typed: typed)
    return SetupReport(changing: folders) { files, report in
      try Wrappers(folders).wrap(app, duskctl: duskctl, forcesTheme: forcesTheme, with: files)
      try publish(files)
      report.notices.append(
        files.changes.isEmpty
          ? "\(app) is already wrapped" : "\(app) obeys its override from its next start")
      if bus?.isRunningUnwrapped(app, program: installed.program(of: app), folders: folders) == true
      {
        report.notices.append("it is running now, so quit it fully first")
      }
    }
  }

  /// Nil stands for every wrapped app.
  package func unwrap(_ typed: AppID?) throws -> SetupReport {
    let app = try typed.map(InstalledApps(folders).app(typed:))
    return SetupReport(changing: folders) { files, report in
      let wrappers = Wrappers(folders)
      for app in app.map({ [$0] }) ?? wrappers.all.map(\.app) {
        report.attempt { try wrappers.unwrap(app, with: files) }
      }
      try publish(files)
      if files.changes.isEmpty, report.failures.isEmpty {
        report.notices.append(app.map { "\($0) is not wrapped" } ?? "nothing is wrapped")
      }
    }
  }

  private var bus: Connection? { try? Connection.sessionBus(in: environment, loop: EventLoop()) }

  private func publish(_ files: UserFiles) throws {
    try MimeIndex.refresh(folders, with: files)
    if !files.changes.isEmpty { try bus?.wait(.bus, "ReloadConfig", timeout: .seconds(2)) }
  }
}

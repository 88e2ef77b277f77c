import DBus
import DuskApps
import DuskCore
import DuskRelay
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
    var report = publish(
      try Wrappers(folders).wrap(app, duskctl: duskctl, forcesTheme: forcesTheme))
    report.notices.append(
      report.changes.isEmpty
        ? "\(app) is already wrapped" : "\(app) obeys its override from its next start")
    if bus?.isRunningUnwrapped(app, program: installed.program(of: app)) == true {
      report.notices.append("it is running now, so quit it fully first")
    }
    return report
  }

  package func unwrap(_ typed: AppID) throws -> SetupReport {
    let app = try InstalledApps(folders).app(typed: typed)
    var report = publish(try Wrappers(folders).unwrap(app))
    if report.changes.isEmpty { report.notices.append("\(app) is not wrapped") }
    return report
  }

  private var bus: Connection? { try? Connection.sessionBus(in: environment, loop: EventLoop()) }

  private func publish(_ changes: [FileChange]) -> SetupReport {
    var report = SetupReport()
    report.changes = changes
    guard !changes.isEmpty else { return report }
    // A user-level entry hides the system's from "Open With" until it is in this index.
    let index = folders.applications + "/mimeinfo.cache"
    _ = try? Process.output(
      of: ["update-desktop-database", "-q", folders.applications], environment: environment,
      limit: .seconds(10))
    if KeyFile(path: index)?.entries.isEmpty == true { try? Files.remove(index) }
    _ = try? bus?.wait(.bus, "ReloadConfig", timeout: .seconds(2))
    return report
  }
}

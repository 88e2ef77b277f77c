import DuskFiles
import Linux

/// Reads duskd.conf now and whenever it changes. One with errors leaves the last good one in force.
final class ConfigurationWatcher {
  private(set) var configuration = Configuration()

  private let folders: Folders
  private let onLoad: (Configuration) -> Void
  private var watcher: PathWatcher?

  init(_ environment: Environment, on loop: EventLoop, onLoad: @escaping (Configuration) -> Void) {
    folders = environment.folders
    self.onLoad = onLoad
    do {
      watcher = try PathWatcher(folders.configurationFiles, on: loop) { [unowned self] in load() }
    } catch {
      Log.warning("\(error); send SIGHUP to reload the configuration")
    }
    load()
  }

  func load() {
    let report = ConfigurationReport(folders)
    report.warnings.forEach(Log.warning)
    report.errors.forEach(Log.error)
    if report.errors.isEmpty {
      configuration = report.configuration
    } else {
      Log.error("keeping the settings in force until the configuration is mended")
      // Turning sync off counts even when another line is wrong.
      if report.configuration.syncsDesktop == false { configuration.syncsDesktop = false }
    }
    onLoad(configuration)
  }
}

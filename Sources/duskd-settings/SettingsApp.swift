import CAdwaita
import Linux

/// Opens the window, and keeps its list of installed apps up to date.
final class SettingsApp {
  private let application = Object(
    adw_application_new(SettingsWindow.appID.description, GApplicationFlags(rawValue: 0)))
  private let loop = EventLoop()
  private let background: Background
  private var window: SettingsWindow?

  init() throws {
    background = try Background(on: loop)
    application.on("activate") { [unowned self] in activate() }
  }

  /// Returns the exit status.
  func run() -> Int32 {
    g_set_prgname(SettingsWindow.appID.description)
    LoopSource.attach(loop)
    return g_application_run(application.typed(), CommandLine.argc, CommandLine.unsafeArgv)
  }

  private func activate() {
    defer { window?.present() }
    guard window == nil else { return }
    gtk_window_set_default_icon_name(SettingsWindow.appID.description)
    window = SettingsWindow(
      application: application, environment: .current, background: background, loop: loop)
    // The first page shows no app, so it need not share the processor with this.
    window?.onFirstFrame = { [unowned self] in
      Object(UnsafeMutableRawPointer(g_app_info_monitor_get())).on("changed") { [unowned self] in
        listApps()
      }
      listApps()
    }
  }

  private func listApps() {
    background.run({ ListedApp.all() }, then: { [unowned self] in window?.show(installed: $0) })
  }
}

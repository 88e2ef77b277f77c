import CAdwaita
import Posix

/// Opens the window, and keeps its list of installed apps up to date.
final class SettingsApp {
  /// The window waits this long for that list, so that it does not open empty.
  private static let patience = Duration.seconds(1)

  private let application = Object(
    adw_application_new(SettingsWindow.appID.description, GApplicationFlags(0)))
  private let loop = EventLoop()
  private let worker: Worker
  private let lists: Mailbox<[ListedApp]>
  private var delivery: Subscription?
  private var window: SettingsWindow?
  private var openingDeadline: EventLoop.Timer?

  init() throws {
    worker = try Worker()
    lists = try Mailbox(on: loop)
    delivery = lists.deliver(on: loop) { [unowned self] apps in
      window?.show(installed: apps)
      if openingDeadline != nil { present() }
    }
    application.on("activate") { [unowned self] in activate() }
  }

  /// Returns the exit status.
  func run() -> Int32 {
    g_set_prgname(SettingsWindow.appID.description)
    LoopSource.attach(loop)
    return g_application_run(application.typed(), CommandLine.argc, CommandLine.unsafeArgv)
  }

  private func activate() {
    guard window == nil else { return present() }
    Object(UnsafeMutableRawPointer(g_app_info_monitor_get())).on("changed") { [unowned self] in
      listApps()
    }
    listApps()
    gtk_window_set_default_icon_name(SettingsWindow.appID.description)
    window = SettingsWindow(application: application, environment: .current, loop: loop)
    openingDeadline = loop.after(Self.patience) { [unowned self] in present() }
  }

  private func present() {
    openingDeadline = nil
    window?.present()
  }

  private func listApps() { worker.run { [lists] in lists.post(ListedApp.all()) } }
}

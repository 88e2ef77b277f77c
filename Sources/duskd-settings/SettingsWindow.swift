import CAdwaita
import DBus
import DuskBus
import DuskCore
import DuskFiles
import DuskSetup
import Linux

/// The window, and its line to the daemon.
final class SettingsWindow {
  static let appID = AppID(approximating: "local.duskd.Settings")

  var onFirstFrame: (() -> Void)?

  private let layout = Layout(Page.window)
  private let application: Object
  private let loop: EventLoop
  private let environment: Environment
  private let bus: Connection?
  /// The steps of set-up wait for a login shell, a worker and systemd.
  private let background: Background
  private var style: StylePage?
  private var apps: AppsPage?
  /// The lower part of the first page.
  private var schedule: ScheduleRows?
  /// These two are made when they are first shown.
  private var looks: LooksPage?
  private var setup: SetupPage?
  private var client: PickerClient?
  private var unanswered = 0

  init(application: Object, environment: Environment, background: Background, loop: EventLoop) {
    (self.application, self.environment, self.background, self.loop) = (
      application, environment, background, loop
    )
    bus = try? Connection.sessionBus(in: environment, loop: loop)
    let sheet = gtk_css_provider_new()
    gtk_css_provider_load_from_data(sheet, StylePage.style + Page.styleSheet, -1)
    gtk_style_context_add_provider_for_display(
      gdk_display_get_default(), OpaquePointer(sheet),
      guint(GTK_STYLE_PROVIDER_PRIORITY_APPLICATION))
    gtk_window_set_application(window.typed(), application.typed())

    let style = StylePage(
      environment: environment, send: { [unowned self] in send($0) },
      choose: { [unowned self] in choose($0, schedule: $1) })
    let apps = AppsPage { [unowned self] in send($0) }
    let schedule = ScheduleRows(
      environment: environment, loop: loop, onFailure: { [unowned self] in fail($0) },
      onSchedule: { [unowned self] in send(.set(.follow, for: nil)) })
    (self.style, self.schedule, self.apps) = (style, schedule, apps)
    gtk_box_append(style.widget.typed(), schedule.widget.typed())
    fill(.style, with: style.widget)
    fill(.apps, with: apps.widget)
    layout["pages"].on("notify::visible-child-name") { [unowned self] in makeShownPage() }
    addActions()
    gtk_search_entry_set_key_capture_widget(apps.search.opaque, window.typed())
    apps.search.on("search-started") { [unowned self] in
      turn(to: .apps)
      gtk_widget_grab_focus(apps.search.typed())
      gtk_editable_set_position(apps.search.opaque, -1)
    }
    for signal in ["changed", "value-changed"] {
      layout["apps-scroll"].on(signal) { [unowned self] in showMoreApps() }
    }
    window.on("map") { [unowned self] in
      loop.later { [unowned self] in onFirstFrame.take()?() }
    }
    client = bus.map { PickerClient(on: $0) { [unowned self] in refresh() } }
    refresh()
  }

  private var window: Object { layout["window"] }
  private var dialogs: Dialogs { Dialogs(window: window) }

  func present() { gtk_window_present(window.typed()) }

  func show(installed: [ListedApp]) { apps?.show(installed: installed) }

  private func addActions() {
    for page in Page.allCases {
      window.addAction(page.rawValue) { [unowned self] in turn(to: page) }
    }
    window.addAction("clear") { [unowned self] in apps?.search[text: "text"] = "" }
    window.addAction("first-app") { [unowned self] in apps?.focusFirstRow() }
    window.addAction("help", dialogs.help)
    window.addAction("about", dialogs.about)
    window.addAction("enable") { [unowned self] in setEnabled(true) }
    window.addAction("disable") { [unowned self] in setEnabled(false) }
    window.addAction("dismiss") { [unowned self] in layout["news"].isVisible = false }
    window.addAction("log-out") { [unowned self] in
      guard let (target, member, arguments) = DesktopFacts(in: environment).logoutCall else {
        return
      }
      bus?.call(target, member, arguments) { _ in }
    }
    window.addAction("reset") { [unowned self] in reset() }
    window.addAction("everything") { [unowned self] in
      dialogs.askToResetEverything { [unowned self] in
        if edit({ try $0.reset(sections: ["schedule", "desktop", "terminals"]) }) { reset() }
      }
    }
  }

  private func fill(_ page: Page, with widget: Object) {
    adw_clamp_set_child(layout[page.rawValue].opaque, widget.typed())
  }

  private func turn(to page: Page) {
    layout["pages"][text: "visible-child-name"] = page.rawValue
    gtk_window_set_focus(window.typed(), nil)
    gtk_widget_child_focus(layout[page.rawValue].typed(), GTK_DIR_TAB_FORWARD)
  }

  private func makeShownPage() {
    switch Page(rawValue: layout["pages"][text: "visible-child-name"]) {
    case .looks where looks == nil:
      let page = LooksPage(environment: environment, loop: loop) { [unowned self] in fail($0) }
      fill(.looks, with: page.widget)
      looks = page
    case .setup:
      let page =
        setup ?? SetupPage(bus: try? Connection.sessionBus(in: environment, loop: EventLoop()))
      fill(.setup, with: page.widget)
      setup = page
      background.run({ [environment] in Setup(in: environment).check() }, then: page.show)
    default:
      break
    }
    refresh()
  }

  private func choose(_ mode: Mode, schedule: Configuration.ScheduleMode?) {
    guard edit({ if let schedule { try $0.apply([("mode", schedule.rawValue)]) } }), let client
    else { return }
    send(client.request(choosing: mode, for: nil))
  }

  /// Returns whether it has worked.
  private func edit(_ change: (ConfigurationEditor) throws -> Void) -> Bool {
    do { try change(ConfigurationEditor(environment.folders)) } catch {
      fail("\(error)")
      return false
    }
    return true
  }

  private func send(_ request: Request) {
    guard let client else { return }
    unanswered += 1
    client.send(request) { [unowned self] error in
      unanswered -= 1
      if let error { fail(error.description) }
    }
  }

  private func fail(_ text: String) {
    refresh()
    dialogs.tell(translated("Nothing Was Changed"), text)
  }

  private func refresh() {
    // A control would otherwise flicker back to the old value on its way to the new.
    guard unanswered == 0 else { return }
    let status = client?.status
    style?.show(client?.state)
    apps?.show(client)
    schedule?.status = status
    looks?.status = status
    let isOn = Enablement(environment.folders) == .enabled || status?.reachesApps == true
    layout["welcome"].isVisible = !isOn
    for id in ["pages", "switcher"] { layout[id].isVisible = isOn }
  }

  private func showMoreApps() {
    let scroll = layout["apps-scroll"]
    let below = scroll[number: "upper"] - scroll[number: "value"] - scroll[number: "page-size"]
    // Not in the middle of the layout that has changed these numbers.
    if below < 200 { loop.later { [unowned self] in apps?.showMore() } }
  }

  private func setEnabled(_ isEnabled: Bool) {
    if !isEnabled { setup?.setTray(false) }
    work { [environment] in
      let setup = Setup(in: environment, restart: .unlessInUse)
      return (isEnabled ? setup.enable(.everything) : setup.disable(.everything)).facts
    } then: { [unowned self] facts in
      let lines = facts.filter { isEnabled || $0.weight == .fault }.inPlainWords
      layout["news-text"][text: "label"] = lines.joined(separator: "\n")
      layout["news"].isVisible = !lines.isEmpty
      layout["log-out"].isVisible =
        isEnabled && facts.needsLogin && DesktopFacts(in: environment).logoutCall != nil
      turn(to: .style)
    }
  }

  private func reset() {
    work { [environment] in
      Result { try Connection.sessionBus(in: environment, loop: EventLoop()).reset() }
    } then: { [unowned self] result in
      guard let (rows, failure) = try? result.get(), failure == nil else {
        return fail("\((try? result.get())?.failure ?? .noDaemon)")
      }
      let names = rows.map { $0.app?.description ?? translated("All apps") }
      dialogs.tell(
        translated("Every App Follows the System"),
        names.isEmpty
          ? ""
          : translated(
            "These had a choice of their own: {apps}",
            ["apps": names.prefix(12).joined(separator: ", ") + (names.count > 12 ? "…" : "")]))
    }
  }

  /// Closing the window does not cut it short.
  private func work<Outcome: Sendable>(
    _ job: @escaping @Sendable () -> Outcome, then: @escaping (Outcome) -> Void
  ) {
    g_application_hold(application.typed())
    for id in ["enable", "pages"] { layout[id][flag: "sensitive"] = false }
    background.run(job) { [self] outcome in
      g_application_release(application.typed())
      guard gtk_application_get_windows(application.typed()) != nil else { return }
      for id in ["enable", "pages"] { layout[id][flag: "sensitive"] = true }
      client?.lookForApps()
      refresh()
      then(outcome)
    }
  }
}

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
  private let loop: EventLoop
  private let environment: Environment
  private var style: StylePage?
  private var apps: AppsPage?
  /// These three are made when they are first shown.
  private var schedule: SchedulePage?
  private var looks: LooksPage?
  private var setup: SetupPage?
  private var client: PickerClient?
  private var ownAppearance: AppearanceClient?
  private var command: Process?
  private var unanswered = 0

  init(application: Object, environment: Environment, loop: EventLoop) {
    self.environment = environment
    self.loop = loop
    let sheet = gtk_css_provider_new()
    gtk_css_provider_load_from_data(sheet, StylePage.style + Page.styleSheet, -1)
    gtk_style_context_add_provider_for_display(
      gdk_display_get_default(), OpaquePointer(sheet),
      guint(GTK_STYLE_PROVIDER_PRIORITY_APPLICATION))
    gtk_window_set_application(window.typed(), application.typed())

    let style = StylePage(
      morning: { [unowned self] in nextMorning }, send: { [unowned self] in send($0) })
    let apps = AppsPage { [unowned self] in send($0) }
    (self.style, self.apps) = (style, apps)
    fill(.style, with: style.widget)
    fill(.apps, with: apps.widget)
    layout["pages"].on("notify::visible-child-name") { [unowned self] in makeShownPage() }
    for page in Page.allCases {
      window.addAction(page.rawValue) { [unowned self] in turn(to: page) }
    }
    window.addAction("clear") { apps.search[text: "text"] = "" }
    gtk_search_entry_set_key_capture_widget(apps.search.opaque, window.typed())
    apps.search.on("search-started") { [unowned self] in
      turn(to: .apps)
      gtk_widget_grab_focus(apps.search.typed())
      gtk_editable_set_position(apps.search.opaque, -1)
    }
    for signal in ["changed", "value-changed"] {
      layout["apps-scroll"].on(signal) { [unowned self] in showMoreApps() }
    }
    layout["enable"].on("clicked") { [unowned self] in run(.enable) }
    window.on("map") { [unowned self] in
      loop.onNextTurn { [unowned self] in onFirstFrame.take()?() }
    }
    connect()
  }

  private var window: Object { layout["window"] }

  func present() { gtk_window_present(window.typed()) }

  func show(installed: [ListedApp]) { apps?.show(installed: installed) }

  private func fill(_ page: Page, with widget: Object) {
    adw_clamp_set_child(layout[page.rawValue].opaque, widget.typed())
  }

  private func turn(to page: Page) {
    layout["pages"][text: "visible-child-name"] = page.rawValue
    gtk_window_set_focus(window.typed(), nil)
    gtk_widget_child_focus(layout[page.rawValue].typed(), GTK_DIR_TAB_FORWARD)
  }

  private func makeShownPage() {
    let onFailure = { [unowned self] in tell(translated("Nothing Was Changed"), $0) }
    switch Page(rawValue: layout["pages"][text: "visible-child-name"]) {
    case .schedule where schedule == nil:
      let page = SchedulePage(environment: environment, loop: loop, onFailure: onFailure)
      fill(.schedule, with: page.widget)
      schedule = page
    case .looks where looks == nil:
      let page = LooksPage(environment: environment, loop: loop, onFailure: onFailure)
      fill(.looks, with: page.widget)
      looks = page
    case .setup where setup == nil:
      let page = SetupPage(
        environment: environment, loop: loop, run: { [unowned self] in run($0) },
        resetEverything: { [unowned self] in askToResetEverything() })
      fill(.setup, with: page.widget)
      setup = page
    default:
      break
    }
    if layout["pages"][text: "visible-child-name"] == Page.setup.rawValue { setup?.check() }
    refresh()
  }

  /// When the schedule next turns light; without one, at the time that a fixed one would.
  private var nextMorning: UnixTime {
    let configuration = ConfigurationReport(environment.folders).configuration
    let fixed = Schedule(
      .fixed(lightAt: configuration.lightAt, darkAt: configuration.darkAt),
      in: Zone.local)
    let own = try? configuration.schedule(in: environment)
    let days = WallClock.now + 1..<WallClock.now + 2 * Zone.day
    return [own, fixed].flatMap { $0?.transitions(in: days) ?? [] }.first { $0.scheme == .light }?
      .time ?? days.upperBound
  }

  private func connect() {
    guard let bus = try? Connection.sessionBus(in: environment, loop: loop) else {
      return refresh()
    }
    client = PickerClient(on: bus) { [unowned self] in refresh() }
    // So that it obeys before `enable` too.
    ownAppearance = AppearanceClient(on: bus, app: Self.appID) { state in
      let forced =
        state?.drawnScheme == .dark ? ADW_COLOR_SCHEME_FORCE_DARK : ADW_COLOR_SCHEME_FORCE_LIGHT
      adw_style_manager_set_color_scheme(
        adw_style_manager_get_default(), state == nil ? ADW_COLOR_SCHEME_DEFAULT : forced)
    }
  }

  private func send(_ request: Request) {
    unanswered += 1
    client?.send(request) { [unowned self] error in
      unanswered -= 1
      guard let error else { return }
      refresh()
      tell(translated("Nothing Was Changed"), error.description)
    }
  }

  private func refresh() {
    // A control would otherwise flicker back to the old value on its way to the new.
    guard unanswered == 0 else { return }
    let status = client?.status
    style?.show(client?.state, hasSchedule: status?.hasSchedule == true)
    apps?.show(client)
    schedule?.status = status
    looks?.status = status
    layout["banner"].isVisible = status?.reachesApps == false
  }

  private func showMoreApps() {
    let scroll = layout["apps-scroll"]
    let below = scroll[number: "upper"] - scroll[number: "value"] - scroll[number: "page-size"]
    // Not in the middle of the layout that has changed these numbers.
    if below < 200 { loop.onNextTurn { [unowned self] in apps?.showMore() } }
  }

  private var isBusy: Bool { command != nil && command?.status == nil }

  private func run(_ task: SetupTask) {
    guard !isBusy else { return }
    command = task.start(environment: environment, loop: loop) { [unowned self] heading, text in
      client?.lookForApps()
      setup?.check()
      tell(heading, text)
    }
  }

  private func askToResetEverything() {
    guard !isBusy else { return }
    let text =
      translated(
        "Your choices for the style and for each app are removed. The other settings stay in duskd.conf as comments."
      )
    let dialog = Object(
      adw_message_dialog_new(window.typed(), translated("Reset Everything?"), text))
    adw_message_dialog_add_response(dialog.typed(), "close", translated("_Cancel"))
    adw_message_dialog_add_response(dialog.typed(), "reset", translated("_Reset"))
    adw_message_dialog_set_response_appearance(dialog.typed(), "reset", ADW_RESPONSE_DESTRUCTIVE)
    dialog.on("response::reset") { [unowned self] in
      do {
        try ConfigurationEditor(environment.folders).reset(sections: [
          "schedule", "desktop", "terminals",
        ])
        run(.reset)
      } catch {
        tell(translated("Nothing Was Changed"), "\(error)")
      }
    }
    gtk_window_present(dialog.typed())
  }

  private func tell(_ heading: String, _ text: String) {
    let dialog = Object(adw_message_dialog_new(window.typed(), heading, text.asSentence))
    adw_message_dialog_add_response(dialog.typed(), "close", translated("_Close"))
    gtk_window_present(dialog.typed())
  }
}

import CAdwaita
import DBus
import DuskBus
import DuskCore
import Posix
import Text

/// The window, and its line to the daemon.
final class SettingsWindow {
  static let appID = AppID(approximating: "local.duskd.Settings")

  private let layout = Layout(
    """
    <object class="AdwApplicationWindow" id="window">
      <property name="title">Light and Dark</property>
      <property name="default-width">560</property>
      <property name="default-height">720</property>
      <property name="width-request">360</property>
      <property name="height-request">300</property>
      <property name="content"><object class="GtkBox">
        <property name="orientation">vertical</property>
        <child><object class="AdwHeaderBar"><style><class name="flat"/></style></object></child>
        <child><object class="GtkBox" id="banner">
          <property name="visible">false</property>
          <property name="spacing">12</property>
          <style><class name="notice"/></style>
          <child><object class="GtkLabel">
            <property name="label">Apps do not obey these choices yet</property>
            <property name="hexpand">true</property>
            <property name="wrap">true</property>
            <style><class name="heading"/></style>
          </object></child>
          <child><object class="GtkButton" id="enable">
            <property name="label">_Enable</property>
            <property name="use-underline">true</property>
            <property name="tooltip-text">This restarts the portal, unless a screen is being shared</property>
            <style><class name="suggested-action"/></style>
          </object></child>
        </object></child>
        <child><object class="GtkScrolledWindow">
          <property name="vexpand">true</property>
          <property name="hscrollbar-policy">never</property>
          <property name="vadjustment"><object class="GtkAdjustment" id="scroll"/></property>
          <child><object class="GtkViewport">
            <property name="scroll-to-focus">true</property>
            <child><object class="AdwClamp"><child><object class="GtkBox" id="page">
              <property name="orientation">vertical</property>
              <property name="spacing">24</property>
              <style><class name="page"/></style>
            </object></child></object></child>
          </object></child>
        </object></child>
      </object></property>
      <child><object class="GtkShortcutController"><child><object class="GtkShortcut">
        <property name="trigger">&lt;Control&gt;w|&lt;Control&gt;q</property>
        <property name="action">action(window.close)</property>
      </object></child></object></child>
    </object>
    """)
  private let loop: EventLoop
  private let environment: Environment
  private var session: SessionGroup?
  private var schedule: ScheduleGroup?
  private var apps: AppsGroup?
  private var client: PickerClient?
  private var ownAppearance: AppearanceClient?
  private var enabling: Process?
  private var unanswered = 0

  init(application: Object, environment: Environment, loop: EventLoop) {
    self.environment = environment
    self.loop = loop
    let style = gtk_css_provider_new()
    let ownStyle =
      ".page { margin: 6px 12px 24px; } .notice { padding: 6px 12px; background: alpha(@accent_bg_color, .25); }"
    gtk_css_provider_load_from_data(style, SessionGroup.style + ownStyle, -1)
    gtk_style_context_add_provider_for_display(
      gdk_display_get_default(), OpaquePointer(style),
      guint(GTK_STYLE_PROVIDER_PRIORITY_APPLICATION))
    gtk_window_set_application(window.typed(), application.typed())

    let session = SessionGroup { [unowned self] in send(.set($0, for: nil)) }
    let schedule = ScheduleGroup(environment: environment, loop: loop) { [unowned self] in
      tell("Nothing Was Changed", $0)
    }
    let apps = AppsGroup { [unowned self] in send(.set($0, for: $1)) }
    for group in [session.widget, schedule.widget, apps.widget] {
      gtk_box_append(layout["page"].typed(), group.typed())
    }
    gtk_search_entry_set_key_capture_widget(apps.search.opaque, window.typed())
    apps.search.on("search-started") {
      gtk_widget_grab_focus(apps.search.typed())
      gtk_editable_set_position(apps.search.opaque, -1)
    }
    apps.search.on("search-changed") {
      // So that the results are in view.
      for group in [session.widget, schedule.widget] {
        group.isVisible = apps.search[text: "text"].isEmpty
      }
    }
    self.session = session
    self.schedule = schedule
    self.apps = apps
    for signal in ["changed", "value-changed"] {
      layout["scroll"].on(signal) { [unowned self] in fillPage() }
    }
    layout["enable"].on("clicked") { [unowned self] in enable() }
    connect()
  }

  private var window: Object { layout["window"] }

  func present() { gtk_window_present(window.typed()) }

  func show(installed: [ListedApp]) { apps?.show(installed: installed) }

  private func connect() {
    guard let bus = try? Connection.sessionBus(in: environment, loop: loop) else {
      return refresh()
    }
    client = PickerClient(on: bus) { [unowned self] in refresh() }
    // So that it obeys before `enable` too.
    ownAppearance = AppearanceClient(on: bus, app: Self.appID) { state in
      let forced =
        state?.scheme == .dark ? ADW_COLOR_SCHEME_FORCE_DARK : ADW_COLOR_SCHEME_FORCE_LIGHT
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
      tell("Nothing Was Changed", error.description)
    }
  }

  private func refresh() {
    // A control would otherwise flicker back to the old value on its way to the new.
    guard unanswered == 0 else { return }
    session?.show(client?.state)
    apps?.show(
      modes: client?.modes ?? [:], running: client?.running ?? [:],
      aliases: client?.aliases ?? Aliases(), isEditable: client?.state != nil
    )
    schedule?.sync = client?.status?.sync
    layout["banner"].isVisible = client?.status?.reachesApps == false
  }

  private func fillPage() {
    let scroll = layout["scroll"]
    let below = scroll[number: "upper"] - scroll[number: "value"] - scroll[number: "page-size"]
    // Not in the middle of the layout that has changed these numbers.
    if below < 200 { loop.onNextTurn { [unowned self] in apps?.showMore() } }
  }

  private func enable() {
    layout["enable"][flag: "sensitive"] = false
    do {
      let messages = try Descriptor.scratchFile()
      let command = [Process.executable.parentPath + "/duskctl", "enable"]
      enabling = try Process(
        command, environment: environment, descriptors: [.null(), .null(), messages], on: loop
      ) {
        [unowned self] status in
        let text = String(bytes: (try? messages.read(limit: 4096)) ?? [])
        let sentences = text.parts("\n").map {
          ($0.after(prefix: "duskctl: ") ?? $0).capitalizingFirst
        }
        finishEnabling(
          status == .exited(0) ? "Enabled" : "Could Not Enable", sentences.joined(separator: "\n\n")
        )
      }
    } catch {
      finishEnabling("Could Not Enable", "\(error)")
    }
  }

  private func finishEnabling(_ heading: String, _ text: String) {
    layout["enable"][flag: "sensitive"] = true
    client?.lookForApps()
    tell(heading, text)
  }

  private func tell(_ heading: String, _ text: String) {
    let dialog = Object(adw_message_dialog_new(window.typed(), heading, text.capitalizingFirst))
    adw_message_dialog_add_response(dialog.typed(), "close", "_Close")
    gtk_window_present(dialog.typed())
  }
}

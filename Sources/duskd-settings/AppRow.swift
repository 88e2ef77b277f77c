import CAdwaita
import DuskCore

/// One line of the list. It shows whichever app is at its place.
final class AppRow {
  private let layout = Layout(
    """
    <object class="AdwActionRow" id="row">
      <property name="use-markup">false</property>
      <property name="focusable">false</property>
      <property name="title-lines">1</property>
      <child type="prefix"><object class="GtkImage" id="icon"><property name="pixel-size">32</property></object></child>
      <child><object class="GtkBox">
        <property name="valign">center</property>
        <style><class name="linked"/></style>
        \(ModePicker.buttons(button))
      </object></child>
    </object>
    """)
  private var picker: ModePicker?
  private var app: ListedApp?

  init(onPick: @escaping (Mode, AppID) -> Void) {
    picker = ModePicker(in: layout) { [unowned self] mode in
      if let app { onPick(mode, app.id) }
    }
  }

  var widget: Object { layout["row"] }

  func show(_ new: ListedApp, mode: Mode, reach: Reach?) {
    if new.id != app?.id || new.name != app?.name {
      widget[text: "title"] = new.name
      picker?.label(for: new.name)
      let icon = g_icon_new_for_string(
        new.icon.isEmpty ? "application-x-executable" : new.icon, nil)
      gtk_image_set_from_gicon(layout["icon"].opaque, icon)
      icon.map { g_object_unref(UnsafeMutableRawPointer($0)) }
    }
    app = new
    widget[text: "subtitle"] = Self.note(on: reach ?? .stopped)
    picker?.show(mode)
  }

  private static func note(on reach: Reach) -> String {
    switch reach {
    case .live: "Running"
    case .unknown: "Running; may need a restart"
    case .restart: "Needs a restart, or a new login"
    case .unreachable: "Cannot be reached"
    case .stopped: ""
    }
  }

  private static func button(for mode: Mode) -> String {
    """
    <property name="icon-name">\(mode.iconName)</property>
    <property name="tooltip-text">\(mode.title)</property>
    """
  }
}

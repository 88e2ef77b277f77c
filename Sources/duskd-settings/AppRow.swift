import CAdwaita
import DuskBus
import DuskCore
import Linux

/// One line of the list. It shows whichever app is at its place.
final class AppRow {
  private static let invertLabel = translated("Invert")

  private let layout = Layout(
    """
    <object class="AdwActionRow" id="row">
      <property name="use-markup">false</property>
      <property name="title-lines">1</property>
      <child><object class="GtkShortcutController"><child><object class="GtkShortcut">
        <property name="trigger">Return|KP_Enter</property>
        <property name="action">action(row.flip)</property>
      </object></child></object></child>
      <child type="prefix"><object class="GtkImage" id="icon"><property name="pixel-size">32</property></object></child>
      <child><object class="GtkToggleButton" id="invert">
        <property name="valign">center</property>
        <property name="label">\(invertLabel.asMarkup)</property>
        <property name="tooltip-text">\(Inversion.label.asMarkup)</property>
      </object></child>
      <child><object class="GtkBox">
        <property name="valign">center</property>
        <style><class name="linked"/></style>
        \(Mode.pickerOrder.map { ModePicker.button($0.rawValue, button(for: $0)) }.joined())
      </object></child>
    </object>
    """)
  private var picker: ModePicker?
  private var app: ListedApp?

  init(onPick: @escaping (Request) -> Void) {
    picker = ModePicker(in: layout) { [unowned self] id in
      if let app, let mode = Mode(rawValue: id) { onPick(.set(mode, for: app.id)) }
    }
    layout["invert"].on("clicked") { [unowned self] in
      if let app { onPick(.invert(app.id, layout["invert"][flag: "active"] ? nil : .never)) }
    }
    let actions = Object(UnsafeMutableRawPointer(g_simple_action_group_new()))
    gtk_widget_insert_action_group(widget.typed(), "row", actions.opaque)
    defer { g_object_unref(actions.typed() as UnsafeMutablePointer<GObject>) }
    actions.addAction("flip") { [unowned self] in
      if let app { onPick(.toggle(app.id)) }
    }
  }

  var widget: Object { layout["row"] }

  func show(_ new: ListedApp, mode: Mode, verdict: Verdict?, isInverted: Bool, canInvert: Bool) {
    if new.id != app?.id || new.name != app?.name {
      // Pango draws a line of many thousand characters over itself.
      widget[text: "title"] = String(String.UnicodeScalarView(new.name.unicodeScalars.prefix(200)))
      picker?.label(for: new.name)
      let icon = g_icon_new_for_string(
        new.icon.isEmpty ? "application-x-executable" : new.icon, nil)
      gtk_image_set_from_gicon(layout["icon"].opaque, icon)
      icon.map { g_object_unref(UnsafeMutableRawPointer($0)) }
    }
    app = new
    // This window may be older than the set-up, and the user sees that it follows.
    let advice = new.id == SettingsWindow.appID ? verdict.map { _ in "" } : verdict?.advice
    widget[text: "subtitle"] =
      isInverted && canInvert
      ? translated("Flipped by inverting its colours")
      : advice.map { $0.isEmpty ? translated("Running") : $0 } ?? ""
    picker?.show(mode.rawValue)
    for flag in ["active", "has-frame"] { layout["invert"][flag: flag] = isInverted }
    layout["invert"].isVisible = isInverted || canInvert
  }

  private static func button(for mode: Mode) -> String {
    """
    <property name="icon-name">\(mode.iconName)</property>
    <property name="tooltip-text">\(mode.label.asMarkup)</property>
    """
  }
}

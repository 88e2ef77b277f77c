import Linux

/// The window's widgets around its pages.
enum Page: String, CaseIterable {
  case style, apps, schedule, looks, setup

  var title: String {
    switch self {
    case .style: translated("Style")
    case .apps: translated("Apps")
    case .schedule: translated("Schedule")
    case .looks: translated("Looks")
    case .setup: translated("Set-Up")
    }
  }

  private var iconName: String {
    switch self {
    case .style: "weather-clear-symbolic"
    case .apps: "view-grid-symbolic"
    case .schedule: "alarm-symbolic"
    case .looks: "applications-graphics-symbolic"
    case .setup: "emblem-system-symbolic"
    }
  }

  private var description: String {
    """
    <child><object class="AdwViewStackPage">
      <property name="name">\(rawValue)</property>
      <property name="title">\(title.asMarkup)</property>
      <property name="icon-name">\(iconName)</property>
      <property name="child"><object class="GtkScrolledWindow">
        <property name="hscrollbar-policy">never</property>
        <property name="vadjustment"><object class="GtkAdjustment" id="\(rawValue)-scroll"/></property>
        <child><object class="GtkViewport">
          <property name="scroll-to-focus">true</property>
          <child><object class="AdwClamp" id="\(rawValue)"><style><class name="page"/></style></object></child>
        </object></child>
      </object></property>
    </object></child>
    """
  }

  private static func shortcut(_ trigger: String, _ action: String) -> String {
    """
    <child><object class="GtkShortcut">
      <property name="trigger">\(trigger.asMarkup)</property><property name="action">action(\(action))</property>
    </object></child>
    """
  }

  static let styleSheet =
    ".page { margin: 12px 12px 24px; } .notice { padding: 6px 12px; background: alpha(@accent_bg_color, .25); }"

  static let enablingWarning = translated(
    "This restarts the portal, unless a screen is being shared")
  private static let windowTitle = translated("Light and Dark")
  private static let notice = translated("Apps do not obey these choices yet")
  // Translators: the letter after an underscore is the button's key.
  private static let enable = translated("_Enable")

  static let window = """
    <object class="AdwApplicationWindow" id="window">
      <property name="title">\(windowTitle.asMarkup)</property>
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
            <property name="label">\(notice.asMarkup)</property>
            <property name="hexpand">true</property>
            <property name="wrap">true</property>
            <style><class name="heading"/></style>
          </object></child>
          <child><object class="GtkButton" id="enable">
            <property name="label">\(enable.asMarkup)</property>
            <property name="use-underline">true</property>
            <property name="tooltip-text">\(enablingWarning.asMarkup)</property>
            <style><class name="suggested-action"/></style>
          </object></child>
        </object></child>
        <child><object class="AdwViewStack" id="pages">
          <property name="vexpand">true</property>\(allCases.map(\.description).joined())
        </object></child>
        <child><object class="AdwViewSwitcherBar">
          <property name="stack">pages</property><property name="reveal">true</property>
        </object></child>
      </object></property>
      <child><object class="GtkShortcutController">
        \(shortcut("<Control>w|<Control>q", "window.close"))\(shortcut("Escape", "win.clear"))
        \(allCases.enumerated().map { shortcut("<Alt>\($0 + 1)", "win.\($1.rawValue)") }.joined())
      </object></child>
    </object>
    """
}

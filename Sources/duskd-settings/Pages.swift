import Linux

/// The window's widgets around its pages.
enum Page: String, CaseIterable {
  case style, apps, looks, setup

  var title: String {
    switch self {
    case .style: translated("Style")
    case .apps: translated("Apps")
    case .looks: translated("Looks")
    case .setup: translated("Set-Up")
    }
  }

  private var iconName: String {
    switch self {
    case .style: "weather-clear-symbolic"
    case .apps: "view-grid-symbolic"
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

  static func shortcut(_ trigger: String, _ action: String) -> String {
    """
    <child><object class="GtkShortcut">
      <property name="trigger">\(trigger.asMarkup)</property><property name="action">action(\(action))</property>
    </object></child>
    """
  }

  static let styleSheet =
    ".page { margin: 12px 12px 24px; } .notice { padding: 12px; background: alpha(@accent_bg_color, .25); }"

  static let windowTitle = translated("Light and Dark")
  private static let welcome = translated(
    "Choose light or dark for each app, and have everything turn dark at sunset.")
  // Translators: the letter after an underscore is the key for that button or item.
  private static let labels = [
    "enable": translated("_Turn On"), "log-out": translated("_Log Out…"),
    "dismiss": translated("_OK"),
    "help": translated("_Help"), "about": translated("_About Light and Dark"),
    "menu": translated("Main Menu"),
  ].mapValues(\.asMarkup)

  private static func button(_ id: String, _ style: String = "") -> String {
    """
    <child><object class="GtkButton" id="\(id)">
      <property name="label">\(labels[id] ?? "")</property><property name="use-underline">true</property>
      <property name="action-name">win.\(id)</property><property name="halign">center</property>
      <style>\(style.words.map { "<class name='\($0)'/>" }.joined())</style>
    </object></child>
    """
  }

  private static func item(_ id: String) -> String {
    "<item><attribute name='label'>\(labels[id] ?? "")</attribute><attribute name='action'>win.\(id)</attribute></item>"
  }

  static let window = """
    <menu id="menu">\(item("help"))\(item("about"))</menu>
    <object class="AdwApplicationWindow" id="window">
      <property name="title">\(windowTitle.asMarkup)</property>
      <property name="default-width">560</property>
      <property name="default-height">720</property>
      <property name="width-request">360</property>
      <property name="height-request">300</property>
      <property name="content"><object class="GtkBox">
        <property name="orientation">vertical</property>
        <child><object class="AdwHeaderBar">
          <style><class name="flat"/></style>
          <child type="end"><object class="GtkMenuButton">
            <property name="icon-name">open-menu-symbolic</property><property name="primary">true</property>
            <property name="tooltip-text">\(labels["menu"] ?? "")</property><property name="menu-model">menu</property>
          </object></child>
        </object></child>
        <child><object class="AdwStatusPage" id="welcome">
          <property name="vexpand">true</property><property name="icon-name">local.duskd.Settings</property>
          <property name="title">\(windowTitle.asMarkup)</property>
          <property name="description">\(welcome.asMarkup.asMarkup)</property>
          \(button("enable", "pill suggested-action"))
        </object></child>
        <child><object class="GtkBox" id="news">
          <property name="visible">false</property>
          <property name="orientation">vertical</property><property name="spacing">12</property>
          <style><class name="notice"/></style>
          \(Rows.text("news-text"))
          <child><object class="GtkBox">
            <property name="halign">end</property><property name="spacing">6</property>
            \(button("log-out"))\(button("dismiss"))
          </object></child>
        </object></child>
        <child><object class="AdwViewStack" id="pages">
          <property name="vexpand">true</property>\(allCases.map(\.description).joined())
        </object></child>
        <child><object class="AdwViewSwitcherBar" id="switcher">
          <property name="stack">pages</property><property name="reveal">true</property>
        </object></child>
      </object></property>
      <child><object class="GtkShortcutController">
        \(shortcut("<Control>w|<Control>q", "window.close"))\(shortcut("Escape", "win.clear"))\(shortcut("F1", "win.help"))
        \(allCases.enumerated().map { shortcut("<Alt>\($0 + 1)", "win.\($1.rawValue)") }.joined())
      </object></child>
    </object>
    """
}

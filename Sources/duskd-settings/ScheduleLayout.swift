/// The widgets of `ScheduleGroup`. A control's id is the key of duskd.conf that it shows.
enum ScheduleLayout {
  static let description = """
    <object class="AdwPreferencesGroup" id="group">
      <property name="title">Schedule</property>
      \(choice("mode", "Turn Dark", ["Off", "Sunset to Sunrise", "Fixed Times"]))
      \(choice("location", "Place", ["Time Zone", "Location Services", "Coordinates"]))
      \(entry("latitude", "Latitude"))
      \(entry("longitude", "Longitude"))
      \(minutes("sunrise-offset", "Shift Sunrise"))
      \(minutes("sunset-offset", "Shift Sunset"))
      \(entry("light-at", "Light From"))
      \(entry("dark-at", "Dark From"))
      <child><object class="AdwActionRow" id="sync-row">
        <property name="title">Move the Desktop Too</property>
        <property name="activatable-widget">sync</property>
        <child><object class="GtkSwitch" id="sync">
          <property name="valign">center</property>
        </object></child>
      </object></child>
    </object>
    """

  private static func choice(_ id: String, _ title: String, _ items: [String]) -> String {
    """
    <child><object class="AdwComboRow" id="\(id)">
      <property name="title">\(title)</property>
      <property name="model"><object class="GtkStringList">
        <items>\(items.map { "<item>\($0)</item>" }.joined())</items>
      </object></property>
    </object></child>
    """
  }

  private static func entry(_ id: String, _ title: String) -> String {
    """
    <child><object class="AdwEntryRow" id="\(id)">
      <property name="title">\(title)</property>
      <child><object class="GtkEventControllerFocus" id="\(id)-focus"/></child>
    </object></child>
    """
  }

  private static func minutes(_ id: String, _ title: String) -> String {
    """
    <child><object class="AdwActionRow" id="\(id)-row">
      <property name="title">\(title)</property>
      <property name="subtitle">Minutes later</property>
      <property name="focusable">false</property>
      <child><object class="GtkSpinButton" id="\(id)">
        <property name="valign">center</property>
        <property name="numeric">true</property>
        <property name="adjustment"><object class="GtkAdjustment">
          <property name="lower">-720</property>
          <property name="upper">720</property>
          <property name="step-increment">5</property>
        </object></property>
        <accessibility><property name="label">\(title), in minutes</property></accessibility>
      </object></child>
    </object></child>
    """
  }
}

/// Descriptions of the kinds of row that the pages share.
enum Rows {
  /// Its title is markup, inside the markup of the description.
  static func group(_ id: String, _ title: String, _ rows: [String]) -> String {
    """
    <child><object class="AdwPreferencesGroup" id="\(id)">
      <property name="title">\(title.asMarkup.asMarkup)</property>\(rows.joined())
    </object></child>
    """
  }

  static func choice(_ id: String, _ title: String, _ items: [String]) -> String {
    """
    <child><object class="AdwComboRow" id="\(id)">
      <property name="use-markup">false</property>
      <property name="title">\(title.asMarkup)</property>
      <property name="model"><object class="GtkStringList">
        <items>\(items.map { "<item>\($0.asMarkup)</item>" }.joined())</items>
      </object></property>
    </object></child>
    """
  }

  static func entry(_ id: String, _ title: String) -> String {
    """
    <child><object class="AdwEntryRow" id="\(id)">
      <property name="use-markup">false</property>
      <property name="title">\(title.asMarkup)</property>
      <child><object class="GtkEventControllerFocus" id="\(id)-focus"/></child>
    </object></child>
    """
  }

  /// The row takes the focus, so that Enter works as Space does.
  static func toggle(_ id: String, _ title: String, _ subtitle: String = "") -> String {
    row(
      id, title, subtitle, isActivatable: true,
      """
      <object class="GtkSwitch" id="\(id)">
        <property name="valign">center</property><property name="focusable">false</property>
        <accessibility><property name="label">\(title.asMarkup)</property></accessibility>
      </object>
      """)
  }

  static func number(_ id: String, _ title: String, _ unit: String, in range: ClosedRange<Int>)
    -> String
  {
    row(
      id, title, unit,
      """
      <object class="GtkSpinButton" id="\(id)">
        <property name="valign">center</property>
        <property name="numeric">true</property>
        <property name="adjustment"><object class="GtkAdjustment">
          <property name="lower">\(range.lowerBound)</property>
          <property name="upper">\(range.upperBound)</property>
          <property name="step-increment">5</property>
        </object></property>
        <accessibility><property name="label">\(title.asMarkup): \(unit.asMarkup)</property></accessibility>
      </object>
      """)
  }

  /// One button for each id.
  static func buttons(
    _ id: String, _ title: String, _ subtitle: String, _ labels: KeyValuePairs<String, String>
  ) -> String {
    let buttons = labels.map {
      """
      <child><object class="GtkButton" id="\($0)">
        <property name="label">\($1.asMarkup)</property>
        <accessibility><property name="description">\(title.asMarkup)</property></accessibility>
      </object></child>
      """
    }
    return row(
      id, title, subtitle,
      """
      <object class="GtkBox">
        <property name="valign">center</property><property name="spacing">6</property>\(buttons.joined())
      </object>
      """)
  }

  /// A paragraph below a group's rows.
  static func text(_ id: String) -> String {
    """
    <child><object class="GtkLabel" id="\(id)">
      <property name="wrap">true</property><property name="wrap-mode">word-char</property>
      <property name="selectable">true</property><property name="focusable">false</property>
      <property name="xalign">0</property><property name="margin-top">12</property>
    </object></child>
    """
  }

  /// Its own id is that of its control, with `-row`.
  static func row(
    _ id: String, _ title: String, _ subtitle: String, isActivatable: Bool = false,
    _ control: String
  ) -> String {
    """
    <child><object class="AdwActionRow" id="\(id)-row">
      <property name="use-markup">false</property>
      <property name="title">\(title.asMarkup)</property>
      <property name="subtitle">\(subtitle.asMarkup)</property>
      <property name="\(isActivatable ? "activatable-widget\">" + id : "focusable\">false")</property>
      <child>\(control)</child>
    </object></child>
    """
  }

  static func page(_ groups: [String]) -> Layout {
    Layout(
      """
      <object class="GtkBox" id="page">
        <property name="orientation">vertical</property><property name="spacing">24</property>\(groups.joined())
      </object>
      """)
  }
}

import Linux

extension DesktopSession {
  /// For a condition on an app's settings. known-apps.ini describes them.
  package func holds(_ condition: String) -> Bool {
    guard let (place, value) = condition.cut(at: " "), let (schema, key) = place.cut(at: ":")
    else { return false }
    return gsettings.value(of: GSettingsKey(schema: schema, name: key))?.name == value
  }
}

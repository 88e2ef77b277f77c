import Linux

extension DesktopSession {
  /// For a condition on an app's settings. known-apps.ini describes them.
  package func holds(_ condition: String) -> Bool {
    let words = condition.words
    guard words.count > 1, let (store, key) = words[0].cut(at: ":") else { return false }
    let first = GSettingsKey(schema: store, name: key)
    guard words.count == 3, let (schema, folder) = words[1].cut(at: ":") else {
      return gsettings.value(of: first)?.name == words[1]
    }
    return gsettings.list(first).allSatisfy { profile in
      gsettings.isOn(
        GSettingsKey(schema: schema, folder: folder.filling(["profile": profile]), name: words[2]))
    }
  }
}

import CGioUnix
import DuskCore
import Linux

/// An app as the desktop's menus show it.
struct ListedApp: Sendable {
  let id: AppID
  let name: String
  /// A serialised GIcon, or empty.
  var icon = ""
  /// A hidden entry only helps a search to find its app, as Okular's for PDFs does.
  private(set) var isInMenus = true
  private var keywords = ""

  /// For one that has no entry.
  init(id: AppID) {
    self.id = id
    name = id.description
  }

  private init?(_ info: OpaquePointer) {
    // One that runs in a terminal has the terminal's colours.
    guard g_desktop_app_info_get_boolean(info, "Terminal") == 0,
      let entry = g_app_info_get_id(info).flatMap({ String(cString: $0).before(suffix: ".desktop") }
      )
    else { return nil }
    isInMenus = g_app_info_should_show(info) != 0
    id = AppID(approximating: entry)
    name = g_app_info_get_name(info).map { String(cString: $0).printable } ?? entry
    icon = String(taking: g_app_info_get_icon(info).flatMap(g_icon_to_string))
    // The plain names of what it opens, such as pdf and png.
    let types = String(taking: g_desktop_app_info_get_string(info, "MimeType")).parts(";")
      .compactMap { $0.cut(at: "/")?.after }.filter { $0.utf8.count <= 4 }
    let texts = ["GenericName", "Keywords"].map { (key: String) in
      String(taking: g_desktop_app_info_get_locale_string(info, key))
    }
    keywords = (texts + types).joined(separator: " ")
  }

  /// In the order of the user's language. It reads every entry, so it is not for the main thread.
  static func all() -> [ListedApp] {
    guard let list = g_app_info_get_all() else { return [] }
    defer { g_list_free_full(list, g_object_unref) }
    let apps = sequence(first: list, next: \.pointee.next).compactMap {
      ListedApp(OpaquePointer($0.pointee.data))
    }
    return apps.sorted { g_utf8_collate($0.name.lowercased(), $1.name.lowercased()) < 0 }
  }

  func matches(_ search: String) -> Bool {
    search.isEmpty || g_str_match_string(search, "\(name) \(id) \(keywords)", 1) != 0
  }
}

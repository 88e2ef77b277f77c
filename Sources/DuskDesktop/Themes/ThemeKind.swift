import DuskCore
import Linux

/// Where the themes of one role are, and what they are known by.
package struct ThemeKind: Sendable {
  /// Those that are the same on every desktop.
  static let common: [Role: ThemeKind] = [
    .gtkTheme: ThemeKind(part: "gtk-*"),
    .iconTheme: ThemeKind(folder: "icons", part: "index.theme", side: Themes.side(ofIconsIn:)),
    .cursorTheme: ThemeKind(folder: "icons", part: "cursors") { _ in nil },
    .colors: ThemeKind(folder: "color-schemes", suffix: ".colors", side: Themes.side(ofColorsAt:)),
    .globalTheme: ThemeKind(folder: "plasma/look-and-feel") { _ in nil },
  ]

  /// Below the folders of data.
  var folder = "themes"
  /// A name that each such theme has in it, since several kinds share a folder. It may end in `*`.
  var part: String?
  var suffix = ""
  /// By the theme's path. Nil if its contents do not say. Most come with a GTK theme, and are on its side.
  var side: @Sendable (String) -> Scheme? = Themes.side(ofGTKThemeAt:)

  func searchFolders(_ folders: Folders) -> [String] {
    (["themes", "icons"].contains(folder) ? ["\(folders.home)/.\(folder)"] : [])
      + folders.allData.map { "\($0)/\(folder)" }
  }

  func path(of name: String, in folders: Folders) -> String? {
    searchFolders(folders).map { "\($0)/\(name)\(suffix)" }.first { path in
      guard let start = part?.before(suffix: "*") else {
        return Files.kind(of: path + (part.map { "/" + $0 } ?? "")) != nil
      }
      return Files.names(in: path).contains { $0.hasPrefix(start) }
    }
  }
}

import DuskCore
import Linux

/// Themes that only one desktop or window manager knows.
package struct ThemeKind: Sendable {
  private let folder: String
  private let part: String?
  /// By the theme's path. Nil if its contents do not say.
  let side: @Sendable (String) -> Scheme?

  /// `folder` is below the folders of data, and `part` is a name that each such theme has in it.
  /// Most come with a GTK theme, and are on its side.
  init(
    in folder: String = "themes", holding part: String? = nil,
    side: @escaping @Sendable (String) -> Scheme? = Themes.side(ofGTKThemeAt:)
  ) {
    (self.folder, self.part, self.side) = (folder, part, side)
  }

  func searchFolders(_ folders: Folders) -> [String] {
    (folder == "themes" ? [folders.home + "/.themes"] : [])
      + folders.allData.map { "\($0)/\(folder)" }
  }

  func path(of name: String, in folders: Folders) -> String? {
    searchFolders(folders).map { "\($0)/\(name)" }.first { path in
      part.map { Files.exists("\(path)/\($0)") } ?? (Files.kind(of: path) == .regular)
    }
  }
}

import Linux

/// The user's gtk.css, which outranks every theme.
package enum UserStyleSheet {
  private static let windowColors = ["theme_bg_color", "window_bg_color"]
  private static let windowSelectors = ["*", "window", ".background", "window.background"]

  /// Its path, if it fixes the colour of that GTK's windows. It reads files.
  package static func coloring(gtk version: Int, in folders: Folders) -> String? {
    let folder = "\(folders.config)/gtk-\(version).0"
    return StyleSheets(in: folder).contains(where: colorsWindows) ? folder + "/gtk.css" : nil
  }

  /// One that asks for the scheme has colours for both sides.
  package static func colorsWindows(_ sheet: [UInt8]) -> Bool {
    let text = String(bytes: sheet).words.joined(separator: " ")
    guard !text.contains(text: "prefers-color-scheme") else { return false }
    return text.parts("}").contains { rule in
      let (head, body) = rule.cut(at: "{") ?? (rule, "")
      let statements = head.parts(";").map(\.trimmed)
      let selectors = statements.last?.parts(",").map(\.trimmed) ?? []
      let settings = body.parts(";").compactMap { $0.cut(at: ":") }
      return statements.map(\.words).contains {
        $0.count > 2 && $0[0] == "@define-color" && windowColors.contains($0[1])
          && isFixed($0[2...].joined())
      }
        || settings.contains { name, value in
          let isBackground =
            ["background", "background-color"].contains(name.trimmed)
            && selectors.contains(where: windowSelectors.contains)
          return (isBackground || name.trimmed == "--window-bg-color") && isFixed(value.trimmed)
        }
    }
  }

  /// A colour that is derived from the theme's changes with it.
  private static func isFixed(_ color: String) -> Bool {
    !["@", "var(", "none", "transparent"].contains(where: color.contains(text:))
  }
}

import DuskCore
import Linux

// Which side a theme is on, by its files.
extension Themes {
  /// GTK's own. duskd installs the second name, since `Adwaita` is dark where settings.ini prefers
  /// that.
  package static let builtInGTKThemes: [String: Scheme] = [
    "Adwaita": .light, "Duskd-light": .light, "Adwaita-dark": .dark,
    "HighContrast": .light, "HighContrastInverse": .dark,
  ]
  private static let aliasLimit = 8

  func sideByContents(of name: String, _ role: Role) -> Scheme? {
    if role == .gtkTheme, let side = Self.builtInGTKThemes[name] { return side }
    guard let path = path(of: name, role) else { return nil }
    guard role == .globalTheme else {
      return kinds(of: role).lazy.compactMap { $0.side(path) }.first
    }
    let colors = KeyFile(path: path + "/contents/defaults")?["kdeglobals][General", "ColorScheme"]
    return colors.flatMap { side(of: $0, .colors) }
  }

  static func side(ofColorsAt path: String) -> Scheme? {
    let file = (try? Files.read(path)).map { KeyFile($0, keeping: ["BackgroundNormal"]) }
    return file?["Colors:Window", "BackgroundNormal"].flatMap(side(ofWindowColor:))
  }

  static func side(ofGTKThemeAt path: String) -> Scheme? {
    ["gtk-3.20", "gtk-3.0", "gtk-4.0"].lazy.compactMap { side(ofStyleSheetIn: "\(path)/\($0)") }
      .first
  }

  /// KDE's rule for its colour schemes, by which its portal answers.
  static func side(ofWindowColor text: String) -> Scheme? {
    gray(of: text).map { $0 < 192 ? .dark : .light }
  }

  private static func gray(of text: String) -> Int? { RGB(inTheme: text)?.gray }

  private static func side(ofStyleSheetIn folder: String) -> Scheme? {
    var sheet: [UInt8] = []
    for text in StyleSheets(in: folder) {
      sheet += text
      if let gray = gray(named: "theme_bg_color", in: sheet)
        ?? gray(named: "window_bg_color", in: sheet)
      {
        return gray < 128 ? .dark : .light
      }
    }
    return nil
  }

  private static func gray(named name: String, in sheet: [UInt8]) -> Int? {
    var name = name
    for _ in 0..<aliasLimit {
      guard let value = sheet.statements(after: "@define-color \(name) ").last else { break }
      guard let other = value.trimmed.after(prefix: "@") else { return gray(of: value) }
      name = other
    }
    return nil
  }

  /// By the stroke of a toolbar's icon, which is light where the theme is meant for dark windows.
  static func side(ofIconsIn folder: String) -> Scheme? {
    let icon = ["16x16/actions", "actions/16", "22x22/actions", "actions/22"].lazy
      .compactMap { try? Files.read("\(folder)/\($0)/edit-copy.svg") }.first
    let color = icon?.statements(after: ".ColorScheme-Text").first?.cut(at: ":")?.after
    // A middling grey can be read on either.
    return color.flatMap(gray(of:)).flatMap { $0 < 96 ? .light : $0 < 176 ? nil : .dark }
  }
}

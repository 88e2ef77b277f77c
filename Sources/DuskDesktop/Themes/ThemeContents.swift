import CGio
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
  private static let importLimit = 8

  func sideByContents(of name: String, _ role: Role) -> Scheme? {
    if role == .gtkTheme, let side = Self.builtInGTKThemes[name] { return side }
    guard let path = path(of: name, role) else { return nil }
    if let side = kinds[role]?.side(path) { return side }
    switch role {
    case .colors:
      let file = (try? Files.read(path)).map { KeyFile($0, keeping: ["BackgroundNormal"]) }
      return file?["Colors:Window", "BackgroundNormal"].flatMap(Self.side(ofWindowColor:))
    case .globalTheme:
      let colors = KeyFile(path: path + "/contents/defaults")?[
        "kdeglobals][General", "ColorScheme"]
      return colors.flatMap { side(of: $0, .colors) }
    case .gtkTheme:
      return Self.side(ofGTKThemeAt: path)
    case .iconTheme:
      return Self.side(ofIconsIn: path)
    case .style, .scheme, .frameTheme, .panelTheme, .cursorTheme, .wallpaper:
      return nil
    }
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
    var due = [folder + "/gtk.css"]
    var sheet: [UInt8] = []
    for _ in 0..<importLimit where !due.isEmpty {
      let address = due.removeFirst()
      let text = contents(of: address, themeFolder: folder)
      sheet += text
      if let gray = gray(named: "theme_bg_color", in: sheet)
        ?? gray(named: "window_bg_color", in: sheet)
      {
        return gray < 128 ? .dark : .light
      }
      due += text.imports(relativeTo: address)
    }
    return nil
  }

  private static func contents(of address: String, themeFolder: String) -> [UInt8] {
    guard let resource = address.after(prefix: "resource://") else {
      return (try? Files.read(address, limit: 4 << 20)) ?? []
    }
    guard let bundle = g_resource_load((themeFolder + "/gtk.gresource").rawCString, nil) else {
      return []
    }
    defer { g_resource_unref(bundle) }
    guard let data = g_resource_lookup_data(bundle, resource, G_RESOURCE_LOOKUP_FLAGS_NONE, nil)
    else { return [] }
    defer { g_bytes_unref(data) }
    return Array(
      UnsafeRawBufferPointer(start: g_bytes_get_data(data, nil), count: Int(g_bytes_get_size(data)))
    )
  }

  private static func gray(named name: String, in sheet: [UInt8]) -> Int? {
    var name = name
    for _ in 0..<importLimit {
      guard let value = sheet.statements(after: "@define-color \(name) ").last else { break }
      guard let other = value.trimmed.after(prefix: "@") else { return gray(of: value) }
      name = other
    }
    return nil
  }

  /// By the stroke of a toolbar's icon, which is light where the theme is meant for dark windows.
  private static func side(ofIconsIn folder: String) -> Scheme? {
    let icon = ["16x16/actions", "actions/16", "22x22/actions", "actions/22"].lazy
      .compactMap { try? Files.read("\(folder)/\($0)/edit-copy.svg") }.first
    let color = icon?.statements(after: ".ColorScheme-Text").first?.cut(at: ":")?.after
    // A middling grey can be read on either.
    return color.flatMap(gray(of:)).flatMap { $0 < 96 ? .light : $0 < 176 ? nil : .dark }
  }
}

extension [UInt8] {
  /// The paths or addresses of the style sheets that this one imports.
  package func imports(relativeTo address: String) -> [String] {
    statements(after: "@import").compactMap { statement in
      guard let target = statement.escaping(["'": "\""]).cut(at: "\"")?.after.cut(at: "\"")?.before
      else { return nil }
      let isAbsolute = target.hasPrefix("/") || target.contains(text: "://")
      return target.pathOfFileURI ?? (isAbsolute ? target : "\(address.parentPath)/\(target)")
    }
  }

  /// What stands between each `start` and the end of its CSS statement.
  fileprivate func statements(after start: String) -> [String] {
    offsets(of: Array(start.utf8)).map { offset in
      let rest = self[(offset + start.utf8.count)...].prefix(512)
      return String(bytes: rest.prefix { $0 != UInt8(ascii: ";") && $0 != UInt8(ascii: "}") })
    }
  }
}

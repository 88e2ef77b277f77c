import CGio
import DuskBus
import DuskCore
import Linux

/// The installed themes of every role, and the one search for a theme's partner on the other side.
package struct Themes: ThemePairs, Sendable {
  /// The words by which variants of one theme differ, wherever in the name they stand.
  private static let darkWords = ["darkest", "darker", "dark", "night", "inverse"] + darkFlavours
  private static let lightWords = ["lighter", "light", "day", "latte"]
  /// Catppuccin's.
  private static let darkFlavours = ["mocha", "macchiato", "frappe"]

  let folders: Folders
  /// Those that only one desktop knows.
  var ownKinds: [Role: ThemeKind] = [:]

  /// The theme's folder or file. Nil if it is not installed.
  package func path(of name: String, _ role: Role) -> String? {
    if role == .wallpaper { return Files.kind(of: name) == nil ? nil : name }
    return kinds(of: role).lazy.compactMap { $0.path(of: name, in: folders) }.first
  }

  /// The name under which it is installed. People type the one that they are shown, which may have
  /// spaces. Nil if there is none.
  package func installedName(for typed: String, _ role: Role) -> String? {
    if role == .scheme || role == .gtkTheme && Self.builtInGTKThemes[typed] != nil { return typed }
    return [typed, typed.words.joined(), typed.words.joined(separator: "_")].first {
      path(of: $0, role) != nil
    }
  }

  package func isInstalled(_ name: String, _ role: Role) -> Bool {
    installedName(for: name, role) != nil
  }

  /// Why a configured name cannot be used on that side, if it cannot.
  package func fault(of typed: String, _ role: Role, on side: Scheme) -> String? {
    guard let name = installedName(for: typed, role) else {
      return role == .wallpaper
        ? "'\(typed.printable)' is missing" : "\(typed.quoted) is not installed"
    }
    if role == .wallpaper, !Self.mayBePicture(name) { return "'\(typed.printable)' is no picture" }
    // It would turn the desktop to the other side.
    let isWrong =
      [.colors, .globalTheme].contains(role) && self.side(of: name, role) == side.opposite
    return isWrong ? "\(typed.quoted) is not \(side.rawValue)" : nil
  }

  /// Each fault of the configured names, with its remedy.
  package func faults(of looks: ConfiguredLooks) -> [String: String] {
    var faults: [String: String] = [:]
    for (side, names) in looks {
      for (role, name) in names {
        guard let fault = fault(of: name, role, on: side) else { continue }
        faults["The \(role.title) \(fault)"] =
          "Correct \(side.rawValue)-\(role.rawValue)"
          + (searchFolders(role).last.map { "; see the names in \($0)" } ?? "")
      }
    }
    return faults
  }

  /// By what it contains, and by its name only where that cannot be read.
  package func side(of name: String, _ role: Role) -> Scheme? {
    if let side = sideByContents(of: name, role) ?? Self.sideByName(name) { return side }
    return variants(of: name, role).contains { Self.sideByName($0) == .dark } ? .light : nil
  }

  package func partner(of name: String, _ role: Role, for wanted: Scheme) -> String? {
    if side(of: name, role) == wanted { return name }
    // The shortest name is the plain variant: Arc, and not Arc-Darker.
    return variants(of: name, role).sorted { ($0.utf8.count, $0) < ($1.utf8.count, $1) }
      .first { side(of: $0, role) == wanted && isInstalled($0, role) }
  }

  /// Those that can be had on that side, by name.
  package func installed(_ role: Role, for side: Scheme) -> [String] {
    let builtIn = role == .gtkTheme ? ["Adwaita"] : []
    let usable = names(role).filter { name in
      guard let path = path(of: name, role) else { return false }
      // Some have only key bindings, or are for GTK 2.
      return role != .gtkTheme
        || Files.names(in: path).contains { Files.exists("\(path)/\($0)/gtk.css") }
    }
    return Set(usable + builtIn).filter {
      let suitsBoth = role.isTrim || !role.hasSide
      return !$0.hasPrefix("Duskd-") && (suitsBoth || self.side(of: $0, role) != side.opposite)
    }.sorted { $0.asciiLowercased < $1.asciiLowercased }
  }

  /// The names that the desktop's settings show, where those tell them apart.
  package func titles(of names: [String], _ role: Role) -> [String] {
    let titles = names.map { name in
      guard let path = path(of: name, role) else { return name }
      let file = KeyFile(path: role == .colors ? path : path + "/index.theme")
      let plugin = Files.text(path + "/metadata.json").flatMap(JSON.init)?["KPlugin"]["Name"].string
      return plugin ?? ["General", "Icon Theme", "Desktop Entry"].lazy.compactMap {
        file?[$0, "Name"]
      }.first ?? name
    }
    let counts = Dictionary(titles.map { ($0, 1) }, uniquingKeysWith: +)
    return zip(names, titles).map { (counts[$1] == 1 ? $1 : $0).printable }
  }

  /// For where a theme has no partner. The shortest name is the plainest.
  func anyTheme(_ role: Role, for wanted: Scheme) -> String? {
    names(role).sorted { ($0.utf8.count, $0) < ($1.utf8.count, $1) }.first {
      !$0.namesHighContrast && path(of: $0, role) != nil && side(of: $0, role) == wanted
    }
  }

  /// Of all that is in its folders, whether or not that is a theme for this role.
  func names(_ role: Role) -> [String] {
    searchFolders(role).flatMap(Files.names(in:)).map { $0.before(suffix: ".colors") ?? $0 }
  }

  private func variants(of name: String, _ role: Role) -> Set<String> {
    let family = Self.family(of: name)
    let names =
      names(role) + (role == .gtkTheme ? ["Adwaita", "HighContrast", "HighContrastInverse"] : [])
    let initial = family.utf8.first ?? 0
    return Set(
      names.filter {
        $0 != name && $0.utf8.contains { $0 | 0x20 == initial } && Self.family(of: $0) == family
      })
  }

  func kinds(of role: Role) -> [ThemeKind] {
    [ownKinds[role], ThemeKind.common[role]].compactMap { $0 }
  }

  private func searchFolders(_ role: Role) -> [String] {
    kinds(of: role).flatMap { $0.searchFolders(folders) }
  }

  /// By its name. GNOME's slideshows are XML, and Plasma's packages are folders.
  private static func mayBePicture(_ path: String) -> Bool {
    guard Files.kind(of: path) == .regular,
      let type = String(taking: g_content_type_guess(path.rawCString, nil, 0, nil))
    else { return true }
    return type.hasPrefix("image/") || type.hasSuffix("xml") || type.hasSuffix("/octet-stream")
  }

  private static func sideByName(_ name: String) -> Scheme? {
    let name = name.asciiLowercased
    if ["light", "latte"].contains(where: name.contains(text:)) { return .light }
    return (["dark"] + darkFlavours).contains(where: name.contains(text:)) ? .dark : nil
  }

  private static func family(of name: String) -> String {
    var rest = Array(name.asciiLowercased.utf8)[...]
    var family: [UInt8] = []
    while let byte = rest.first {
      let word = (darkWords + lightWords).first { rest.starts(with: $0.utf8) }
      if word == nil, !"-_ .".utf8.contains(byte) { family.append(byte) }
      rest = rest.dropFirst(word?.utf8.count ?? 1)
    }
    return String(bytes: family)
  }
}

import DuskCore
import Posix
import Text
import XDG

/// The installed GTK themes.
package struct GTKThemes {
  /// The light one is GTK's own, under a name that duskd installs. `Adwaita` would be dark where
  /// settings.ini prefers that, as on a dark Plasma.
  private static let builtIn: [Scheme: String] = [.light: "Duskd-light", .dark: "Adwaita-dark"]

  private let folders: Folders

  package init(_ folders: Folders) { self.folders = folders }

  /// For each side: the configured one, else `present` or its variant. Where nothing tells which
  /// side `present` is on, it stays for both, so that a dark theme of the user's is never replaced.
  package func pair(configured: [Scheme: String], present: String, onPlasma: Bool) -> [Scheme:
    String]
  {
    // Plasma paints both variants of Breeze in the desktop's colours.
    guard !(onPlasma && Self.isBreeze(present)) else {
      return Self.builtIn.merging(configured) { $1 }
    }
    guard let side = side(of: present) else { return configured }
    var pair = [side: present]
    pair[side.opposite] = variant(of: present, for: side.opposite) ?? Self.builtIn[side.opposite]
    return pair.merging(configured) { $1 }
  }

  /// The configured light one, else one that has no dark variant.
  package func surelyLight(configured: [Scheme: String]) -> String? {
    configured[.light] ?? Self.builtIn[.light]
  }

  static func isBreeze(_ name: String) -> Bool { name.hasPrefix("Breeze") }

  package func isInstalled(_ name: String) -> Bool {
    name == "Adwaita" || Self.builtIn.values.contains(name) || folder(of: name) != nil
  }

  private func side(of name: String) -> Scheme? {
    if name.asciiLowercased.parts("-").contains("dark") { return .dark }
    if name == "Adwaita" || name == "Default" || variant(of: name, for: .dark) != nil {
      return .light
    }
    let sheet = folder(of: name).flatMap { Files.text($0 + "/gtk-3.0/gtk.css") } ?? ""
    let color = sheet.parts("\n").lazy.compactMap {
      $0.after(prefix: "@define-color theme_bg_color ")
    }.first
    return color?.trimmed.before(suffix: ";").flatMap(Scheme.init(ofBackground:))
  }

  private func variant(of name: String, for scheme: Scheme) -> String? {
    partnerNames(of: name, for: scheme).first { folder(of: $0) != nil }
  }

  private func folder(of name: String) -> String? {
    ([folders.home + "/.themes"] + folders.allData.map { $0 + "/themes" }).map { "\($0)/\(name)" }
      .first(where: Files.exists)
  }
}

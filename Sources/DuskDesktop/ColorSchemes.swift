import DuskCore
import Posix
import Text
import XDG

/// KDE's installed `.colors` files, and Plasma's choice among them.
package struct ColorSchemes {
  package struct File: Equatable, Sendable {
    package let name: String
    package let path: String

    package init(name: String, path: String) {
      self.name = name
      self.path = path
    }
  }

  private let folders: Folders

  package init(_ folders: Folders) { self.folders = folders }

  /// The name of the one that Plasma shows now.
  package var present: String { setting("General", "ColorScheme") ?? "BreezeLight" }

  /// Whether Plasma switches between light and dark by itself.
  package var isPlasmaAutomatic: Bool { setting("KDE", "AutomaticLookAndFeel") == "true" }

  /// For each side: the configured one, else the user's `own` or its partner, else Breeze.
  package func pair(configured: [Scheme: String], own: String) -> [Scheme: File] {
    var pair: [Scheme: File] = [:]
    for scheme in Scheme.allCases {
      let candidates = [own] + partnerNames(of: own, for: scheme) + ["Breeze" + Mode(scheme).title]
      pair[scheme] =
        configured[scheme].flatMap(file(named:))
        ?? candidates.lazy.compactMap(file(named:)).first { side(of: $0) == scheme }
    }
    return pair
  }

  /// People type the name that Plasma shows, which has spaces.
  package func file(named name: String) -> File? {
    for name in [name, name.words.joined()] {
      let paths = folders.allData.map { "\($0)/color-schemes/\(name).colors" }
      if let path = paths.first(where: Files.exists) { return File(name: name, path: path) }
    }
    return nil
  }

  package func side(of file: File) -> Scheme? {
    let keys = (try? Files.read(file.path)).map { KeyFile($0, keeping: ["BackgroundNormal"]) }
    return keys?["Colors:Window", "BackgroundNormal"].flatMap(Scheme.init(ofBackground:))
  }

  private func setting(_ group: String, _ key: String) -> String? {
    // Plasma keeps the defaults of the global theme in a folder of their own.
    let searched =
      [folders.config, folders.config + "/kdedefaults"] + folders.allConfig.dropFirst()
    return searched.lazy.compactMap { try? Files.read($0 + "/kdeglobals") }
      .compactMap { KeyFile($0, keeping: [key])[group, key] }.first { !$0.isEmpty }
  }
}

import DuskApps
import DuskCore
import Linux

/// The profiles and colour schemes of a terminal that has such, with our palettes among them.
struct ProfileFiles {
  private static let prefix = "duskd-"
  private static let suffix = ".colorscheme"
  private static let generations = 8

  /// The user's comes first.
  private let folders: [String]
  private let builtInScheme: String

  init?(of kind: KnownTerminal, _ folders: Folders) {
    guard let name = kind.list("ProfileFolder").first else { return nil }
    self.folders = folders.allData.map { "\($0)/\(name)" }
    builtInScheme = kind.list("BuiltInScheme").first ?? ""
  }

  private var profiles: [KeyFile] {
    Files.paths(in: folders).filter { $0.key.hasSuffix(".profile") }.compactMap {
      KeyFile(path: $1)
    }
  }

  func colorScheme(ofProfile name: String) -> String {
    var profile = profiles.first { file in
      file.entries.contains {
        $0.group == "General" && $0.key.hasPrefix("Name") && KeyFile.unescape($0.value) == name
      }
    }
    for _ in 0..<Self.generations {
      if let scheme = profile?["Appearance", "ColorScheme"] { return scheme }
      profile = profile?["General", "Parent"].flatMap(file(named:))
    }
    return builtInScheme
  }

  /// Returns the name of a scheme with these colours, that is as transparent as the user's `own`.
  func add(_ palette: TerminalPalette, like own: String) throws(SystemError) -> String {
    let kept = ["Opacity", "Blur"].compactMap { key in
      file(named: own + Self.suffix)?["General", key].map { "\(key)=\(KeyFile.escape($0))\n" }
    }.joined()
    // The terminal remembers a scheme by its name.
    let name = "\(Self.prefix)\(palette.digest)-\(kept.rawBytes.checksum)"
    let path = "\(folders[0])/\(name)\(Self.suffix)"
    guard !Files.exists(path) else { return name }
    let all =
      (0..<8).map { ("Color\($0)", palette.indexed[$0], palette.indexed[$0 + 8]) } + [
        ("Foreground", palette.text, palette.text),
        ("Background", palette.background, palette.background),
      ]
    let groups = all.flatMap { [($0, $1), ($0 + "Faint", $1), ($0 + "Intense", $2)] }.map {
      "[\($0)]\nColor=\($1.channels.map(String.init).joined(separator: ","))\n"
    }
    let title = "[General]\nDescription=duskd's \(palette.background.side.rawValue) colours\n"
    try Files.replace(path, with: (title + kept + groups.joined()).rawBytes, durably: false)
    return name
  }

  /// One that the user has saved in a profile is theirs.
  func removeOurs(but digests: Set<String>) {
    for name in Files.names(in: folders[0]).compactMap({ $0.before(suffix: Self.suffix) }) {
      guard let digest = name.after(prefix: Self.prefix)?.parts("-").first,
        UInt64(digest, radix: 16) != nil, !digests.contains(digest),
        !profiles.contains(where: { $0["Appearance", "ColorScheme"] == name })
      else { continue }
      try? Files.remove("\(folders[0])/\(name)\(Self.suffix)")
    }
  }

  private func file(named name: String) -> KeyFile? {
    (name.hasPrefix("/") ? [name] : folders.map { "\($0)/\(name)" }).lazy
      .compactMap(KeyFile.init(path:)).first
  }
}

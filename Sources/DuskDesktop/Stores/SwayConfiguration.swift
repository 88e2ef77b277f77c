import Glibc
import Linux

/// The keys in a config of sway's or i3's, and in the files that it includes. Neither lists them on request.
struct SwayConfiguration {
  private static let fileLimit = 256

  private(set) var keysAndActions: [(key: String, action: String)] = []
  private let home: String
  private var variables: [String: String] = [:]
  private var seen: Set<String> = []

  init(path: String, home: String) {
    self.home = home
    read(path)
  }

  private mutating func read(_ path: String) {
    guard seen.count < Self.fileLimit, seen.insert(Files.canonicalPath(path) ?? path).inserted
    else {
      return
    }
    for line in lines(of: (try? Files.read(path)) ?? []) {
      let words = line.words
      if words.first == "set", words.count > 2 {
        variables[words[1]] = expanding(words[2...].joined(separator: " "))
      } else if words.first == "include", words.count > 1 {
        let pattern = expanding(words[1...].joined(separator: " ")).escaping(["\"": ""])
        for file in paths(matching: pattern, beside: path) { read(file) }
      } else if let key = words.first(where: { $0 != "bindsym" && !$0.hasPrefix("--") }) {
        // In a block of `bindsym`, a line starts with its key.
        keysAndActions.append((expanding(key), line))
      }
    }
  }

  /// The longest name counts, so that `$mod` leaves `$mode` alone.
  private func expanding(_ text: String) -> String {
    let pieces = text.parts("$", keepingEmpty: true)
    return pieces.dropFirst().map { "$" + $0 }.reduce(pieces[0]) { start, piece in
      let name = variables.keys.filter(piece.hasPrefix).max { $0.count < $1.count }
      return start + (name.map { variables[$0, default: ""] + piece.dropFirst($0.count) } ?? piece)
    }
  }

  private func paths(matching pattern: String, beside path: String) -> [String] {
    let inHome = (pattern.after(prefix: "~") ?? pattern.after(prefix: "$HOME")).map { home + $0 }
    let whole = inHome ?? (pattern.hasPrefix("/") ? pattern : "\(path.parentPath)/\(pattern)")
    var found = glob_t()
    defer { globfree(&found) }
    guard glob(whole.rawCString, 0, nil, &found) == 0 else { return [] }
    return (0..<Int(found.gl_pathc)).compactMap {
      found.gl_pathv[$0].map { String(rawCString: $0) }
    }
  }
}

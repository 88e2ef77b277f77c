import DuskCore
import Posix
import Text
import XDG

/// What a desktop entry says about the processes that it stands for.
package struct AppEntry: Equatable, Sendable {
  static let keys = ["Exec", "NoDisplay", "Hidden", "Terminal", "StartupWMClass"]
  private static let scriptLimit = 16 << 10

  package let id: AppID
  package let program: Program?
  /// Whether menus show it.
  package let isListed: Bool
  /// Whether launching it starts a terminal, with the program inside.
  let needsTerminal: Bool
  /// The lowercase names that its program may have, by its window class and its id.
  let likelyNames: [String]
  /// Where the program's file really is.
  package var path: String?
  /// If that file is a script, the names of what it may hand over to; otherwise nil.
  package var scriptTargets: [String]?

  package init(id: AppID, file: KeyFile) {
    self.id = id
    program = Program(command: InstalledApps.command(of: file))
    isListed = file[DesktopEntries.group, "NoDisplay"] != "true"
    needsTerminal = file[DesktopEntries.group, "Terminal"] == "true"
    let names = [
      file[DesktopEntries.group, "StartupWMClass"], id.description,
      isListed ? id.description.parts(".").last : nil,
    ]
    likelyNames = names.compactMap { $0?.asciiLowercased }
  }

  /// Looks at the program's own file.
  mutating func resolve(in environment: Environment) {
    guard let word = program?.word else { return }
    path = (word.hasPrefix("/") ? word : environment.path(of: word)).flatMap(Files.canonicalPath)
    guard let file = path.flatMap({ try? Files.openRegular($0) }),
      (try? file.read(limit: 2)) == Array("#!".utf8),
      let text = try? file.read(limit: Self.scriptLimit)
    else { return }
    scriptTargets = Self.targets(ofScript: String(bytes: text))
  }

  /// The programs on a script's `exec` lines, where no variable hides their names.
  package static func targets(ofScript text: String) -> [String] {
    text.parts("\n").map(\.trimmed).filter { $0.hasPrefix("exec ") }.compactMap { line in
      var words = ExecLine.split(line).dropFirst()
      if words.first == "-a" { words = words.dropFirst(2) }
      guard let program = Program(command: ExecLine.withoutEnv(Array(words))),
        !Program.isInterpreter(program.word),
        !program.name.utf8.contains(where: "$<>".utf8.contains)
      else { return nil }
      return program.name
    }
  }
}

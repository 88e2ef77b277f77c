import DuskBus
import Linux

/// A line of the user's that replaces a variable of the adapters, where it should add to it.
package struct ProfileLine: Equatable, Sendable {
  private static let profiles = [
    ".profile", ".bash_profile", ".bash_login", ".bashrc", ".zshenv", ".zprofile", ".zshrc",
    ".xprofile", ".xsessionrc",
  ]
  private static let profileFolders =
    DesktopFacts.all.flatMap(\.loginScriptFolders) + ["environment.d", "fish/conf.d"]

  let variable: String
  let path: String
  /// Counted from 1.
  let number: Int

  /// Nil if none is found in the usual files.
  init?(replacing name: String, in folders: Folders) {
    let more = Self.profileFolders.map { "\(folders.config)/\($0)" }.flatMap { folder in
      // Of environment.d, only a file that sorts after ours can undo it.
      Files.names(in: folder).filter {
        !folder.hasSuffix("environment.d") || $0 > EnvironmentStep.fileName
      }
      .map { "\(folder)/\($0)" }
    }
    let paths =
      Self.profiles.map { "\(folders.home)/\($0)" } + more
      + [folders.config + "/fish/config.fish"]
    for path in paths {
      let lines = lines(of: (try? Files.read(path)) ?? []).map(\.trimmed)
      guard let index = lines.lastIndex(where: { Self.replaces(name, $0) }),
        !lines[index...].contains(where: { $0.contains(text: "duskctl env") })
      else { continue }
      (variable, self.path, number) = (name, path, index + 1)
      return
    }
    return nil
  }

  private static func replaces(_ name: String, _ line: String) -> Bool {
    let words = line.words
    let assigns =
      words.prefix(2).contains { $0.hasPrefix(name + "=") }
      || words.first == "set" && words.contains(name)
    return assigns && !line.hasPrefix("#")
      && !["$", "${"].contains { line.contains(text: $0 + name) }
  }
}

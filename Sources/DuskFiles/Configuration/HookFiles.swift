import DuskCore
import Linux

/// Finds the hooks.
package struct HookFiles: Sendable {
  package struct Hook: Equatable, Sendable {
    package let path: String
    /// darkman's older scripts take no argument.
    package var takesScheme = true

    /// Why it cannot start. Under systemd, all of these would only show as status 203.
    package var fault: (cause: String, remedy: String)? {
      guard Files.isExecutable(path) else {
        return ("\(path) is not executable", "Run chmod +x on it, or remove it")
      }
      guard let start = try? Files.openRegular(path).read(limit: 256), !start.contains(0) else {
        return nil
      }
      let line = start.prefix { $0 != 0x0a }
      guard let interpreter = String(bytes: line).after(prefix: "#!")?.words.first else {
        return ("\(path) has no #! line", "Start it with #!/bin/sh")
      }
      if line.last == 0x0d { return ("\(path) has Windows line endings", "Save it with Unix ones") }
      if Files.isExecutable(interpreter) { return nil }
      return (
        "\(path) needs \(interpreter.quoted), which is missing", "Install that, or mend the #! line"
      )
    }
  }

  private static let limit = 256
  private static let backupEndings = [
    "~", ".bak", ".old", ".orig", ".rej", ".swp", ".swo", ".tmp", ".save", ".dpkg-old",
    ".dpkg-dist",
    ".dpkg-new", ".rpmnew", ".rpmsave",
  ]

  private let folders: Folders
  private let includesDarkman: Bool

  package init(_ folders: Folders, _ configuration: Configuration) {
    self.folders = folders
    includesDarkman = configuration.runsDarkmanScripts
  }

  /// The apps that have a folder of hooks.
  package var apps: [AppID] {
    Files.names(in: folders.hooks).filter { Files.kind(of: "\(folders.hooks)/\($0)") == .folder }
      .compactMap { try? AppID($0) }
  }

  /// In the order in which they run. A nil app is the session.
  package func hooks(for app: AppID?, _ scheme: Scheme) -> [Hook] {
    if let app { return files(in: ["\(folders.hooks)/\(app)"]).map { Hook(path: $0) } }
    let own = files(in: [folders.hooks]).map { Hook(path: $0) }
    guard includesDarkman else { return own }
    return own + files(in: folders.allData.map { $0 + "/darkman" }).map { Hook(path: $0) }
      + files(in: folders.allData.map { "\($0)/\(scheme.rawValue)-mode.d" })
      .map { Hook(path: $0, takesScheme: false) }
  }

  private func files(in searched: [String]) -> [String] {
    let paths = Files.paths(in: searched).filter { !Self.isBackup($0.key) }
    let files = paths.sorted { $0.key < $1.key }.map(\.value).filter {
      // A link to /dev/null only masks.
      ![.folder, .other].contains(Files.kind(of: $0))
    }
    if files.count > Self.limit {
      Log.warning("only the first \(Self.limit) hooks in \(searched[0]) are run")
    }
    return Array(files.prefix(Self.limit))
  }

  private static func isBackup(_ name: String) -> Bool {
    name.hasPrefix(".") || name.hasPrefix("#") || backupEndings.contains(where: name.hasSuffix)
  }
}

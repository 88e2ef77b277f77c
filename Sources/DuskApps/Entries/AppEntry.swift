import DuskCore
import Linux

/// What a desktop entry says about the processes that it stands for.
package struct AppEntry: Equatable, Sendable {
  static let keys = [
    "Exec", "NoDisplay", "Hidden", "Terminal", "StartupWMClass", "X-Flatpak", "X-linglong",
    "X-SnapInstanceName", "X-SnapAppName", "Categories",
  ]
  private static let documentCategories = ["Viewer", "Office", "Graphics", "WebBrowser"]
  private static let scriptLimit = 16 << 10

  package let id: AppID
  package let program: Program?
  /// The words of its command, with any `env` before them.
  let command: [String]
  /// Whether menus show it.
  package let isListed: Bool
  /// Whether launching it starts a terminal, with the program inside.
  let needsTerminal: Bool
  let showsDocuments: Bool
  /// The sandbox that it starts, or `host`.
  let sandbox: Confinement
  /// For a Snap's: the `NAME_APP` of its command.
  let snapCommand: String?
  /// The lowercase names that its program may have, by its window class and its id.
  let likelyNames: [String]
  /// Where the program's file really is.
  package var path: String?
  /// If that file is a script, what it may hand over to; otherwise nil.
  package var scriptTargets: [ScriptTarget]?
  /// What the bus starts under the entry's id, where that is another program: its server.
  package var server: Program?

  package struct ScriptTarget: Equatable, Sendable {
    let name: String
    /// Of a script that is named in full. Many apps have a `main.py`, or an `app.asar`.
    let path: String?
  }

  package init(id: AppID, file: KeyFile) {
    func key(_ name: String) -> String? { file[DesktopEntries.group, name] }
    self.id = id
    command = ExecLine.split(key("Exec") ?? "")
    let launched = ExecLine.withoutEnv(command)
    // Such a tool only passes a message on, and any app may run it.
    program = Program(command: launched).flatMap { $0.isBusTool ? nil : $0 }
    showsDocuments =
      key("Categories")?.parts(";").contains(where: Self.documentCategories.contains) == true
    isListed = key("NoDisplay") != "true"
    needsTerminal = key("Terminal") == "true"
    let names = [
      key("StartupWMClass"), id.description, isListed ? id.description.parts(".").last : nil,
    ]
    likelyNames = names.compactMap { $0?.asciiLowercased }

    let snap = key("X-SnapInstanceName")
    snapCommand = snap.flatMap { snap in key("X-SnapAppName").map { "\(snap)_\($0)" } }
    let flatpak =
      launched.first?.baseName == "flatpak"
      ? SandboxedCommand.appID(of: launched, path: "", target: "") : nil
    sandbox =
      (key("X-Flatpak") ?? flatpak).map { .flatpak($0) } ?? snap.map { .snap($0) }
      ?? key("X-linglong").map { .linyaps($0) } ?? .host
  }

  /// Whether its command does nothing, as where the bus is to start the app.
  var isPlaceholder: Bool { program.map(Self.doesNothing) ?? true }

  /// Every name or path by which a process can be found to be this app.
  var handles: [String] {
    let ofScript = scriptTargets.map {
      $0.flatMap { [$0.name, $0.path] } + (path?.baseName.parts("-") ?? [])
    }
    return ([id.description, program?.name, path, server?.name] + likelyNames + (ofScript ?? []))
      .compactMap { $0 }
  }

  /// Looks at the program's own file, and at the D-Bus service of the same name, if there is one.
  mutating func resolve(in environment: Environment, service: KeyFile?) {
    let served = ExecLine.split(service?["D-BUS Service", "Exec"] ?? "")
    server = Program(command: ExecLine.withoutEnv(served))
      .flatMap { sandbox != .host || $0.name == program?.name || Self.doesNothing($0) ? nil : $0 }
    guard let word = program?.word else { return }
    path = (word.hasPrefix("/") ? word : environment.path(of: word)).flatMap(Files.canonicalPath)
    guard let file = path.flatMap({ try? Files.openRegular($0) }),
      (try? file.read(limit: 2)) == Array("#!".utf8),
      let text = try? file.read(limit: Self.scriptLimit)
    else { return }
    scriptTargets = Self.targets(ofScript: String(bytes: text)).map {
      ScriptTarget(name: $0.name, path: $0.path.flatMap(Files.canonicalPath))
    }
  }

  /// The programs that a script hands over to, where no variable hides their names.
  package static func targets(ofScript text: String) -> [ScriptTarget] {
    // The last two are from Debian's java-wrappers.
    let interpreters = ["exec": [], "run_java": ["java"], "run_jar": ["java"]]
    return text.parts("\n").map(\.trimmed).compactMap { line in
      guard let (verb, rest) = line.cut(at: " "), let interpreter = interpreters[verb] else {
        return nil
      }
      var words = (interpreter + ExecLine.split(rest))[...]
      if words.first == "-a" { words = words.dropFirst(2) }
      guard let program = Program(command: ExecLine.withoutEnv(Array(words))),
        !Program.isInterpreter(program.word),
        !program.name.utf8.contains(where: "$<>".utf8.contains)
      else { return nil }
      let isFullPath = program.word.hasPrefix("/") && !program.word.contains(text: "$")
      return ScriptTarget(
        name: program.name, path: program.isInterpreted && isFullPath ? program.word : nil)
    }
  }

  private static func doesNothing(_ program: Program) -> Bool {
    program.name == "true" || program.name == "false"
  }
}

extension [AppEntry] {
  /// The one that a person would pick: in the menu, for the program as a whole, and named for it.
  func best(for program: String) -> AppEntry? {
    func rank(_ entry: AppEntry) -> (Int, Int, Int, Int, AppID) {
      (
        entry.isListed ? 0 : 1, entry.likelyNames.contains(program.asciiLowercased) ? 0 : 1,
        entry.program?.argumentCount ?? 0, entry.id.description.utf8.count, entry.id
      )
    }
    return self.min { rank($0) < rank($1) }
  }

  /// An older snapd puts no key in an entry, but always names it `NAME_APP`.
  func ofSnap(_ name: String) -> [AppEntry] {
    filter {
      $0.sandbox == .snap(name)
        || $0.sandbox == .host && $0.id.description.cut(at: "_")?.before == name
    }
  }
}

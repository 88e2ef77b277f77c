import DuskCore
import Linux

/// Which app a process is. No one clue is enough: an app typed in a terminal is in the terminal's
/// unit, and browsers register ids that no entry has. It does no I/O.
package struct Identification: Equatable, Sendable {
  /// What decided, in the order in which they are tried.
  package enum Clue: String, Sendable {
    case sandbox = "its sandbox"
    case run = "duskctl run"
    case launcher = "the entry that launched it"
    case registration = "the id that it gave the portal"
    case appImage = "its AppImage"
    case program = "its program"
    case launcherScript = "the script that starts it"
    case server = "the D-Bus service of its entry"
    case entryName = "an entry named like its program"
    case unit = "its systemd unit"
    case helper = "the app that it asks for"
    case name = "its program's name, as it has no entry"
  }

  /// Always a main id.
  package private(set) var app: AppID
  package let clue: Clue
  /// Whether a person knows it for an app: it is in the menu, sandboxed, or named by `duskctl run`.
  package let isListed: Bool
  package private(set) var showsDocuments = false

  init(_ app: AppID, by clue: Clue, isListed: Bool) {
    self.app = app
    self.clue = clue
    self.isListed = isListed
  }

  private init(_ entry: AppEntry, by clue: Clue) {
    self.init(entry.id, by: clue, isListed: entry.isListed)
    showsDocuments = entry.showsDocuments
  }

  /// By the process alone. Nil for one that has ended, or a sandbox that does not say what it is.
  package init?(of process: ProcessClues, in catalog: AppCatalog) {
    let found: Identification?
    switch process.confinement {
    case .flatpak(let name), .linyaps(let name):
      found = (try? AppID(name)).map { .init($0, by: .sandbox, isListed: true) }
    case .snap(let name):
      found = .init(Self.snap(name, process, catalog.entries), by: .sandbox, isListed: true)
    case .host, .hidden:
      found = Self.host(process, catalog)
    case .unknown:
      found = nil
    }
    guard let found else { return nil }
    self = found
    app = catalog.aliases.main(of: app)
  }

  /// The id for a program that is about to start: that of the entry which plainly stands for it, or
  /// else its name.
  package static func id(launching program: String, in catalog: AppCatalog) -> AppID {
    let name = AppID(approximating: program.baseName)
    guard !catalog.entries.contains(where: { $0.id == name }) else { return name }
    var process = ProcessClues()
    process.arguments = [program]
    let programs = programs(of: process)
    // An entry with operands, such as `konsole -e top`, is for something else.
    let matches = catalog.entries.filter { entry in
      runs(entry, programs, process)
        && ExecLine.withoutEnv(entry.command).dropFirst().allSatisfy {
          $0.hasPrefix("%") || $0.hasPrefix("-")
        }
    }
    let plain = matches.filter { $0.isListed && $0.program?.argumentCount == 0 }
    return [matches, plain].first { $0.count == 1 }?[0].id ?? name
  }

  private static func snap(_ name: String, _ process: ProcessClues, _ entries: [AppEntry]) -> AppID
  {
    let own = entries.ofSnap(name)
    let exact = own.first {
      $0.isListed && $0.snapCommand ?? $0.id.description == process.cgroups.snapEntryID
    }
    return (exact ?? own.best(for: name))?.id ?? AppID(approximating: "snap." + name)
  }

  private static func host(_ process: ProcessClues, _ catalog: AppCatalog) -> Identification? {
    if let name = process.runAs { return .init(name, by: .run, isListed: true) }
    // A sandbox's entry never stands for a process outside it. A classic Snap runs on the host.
    let ownSnap = process.cgroups.snapName.map(Confinement.snap)
    let programs = programs(of: process)
    let handles =
      [process.launchedAs?.description, process.cgroups.unitAppID, process.appImage]
      + [process.executable, process.scriptPath, process.parentScriptPath]
    let entries = catalog.entries(
      for: handles.compactMap { $0 } + process.registeredAs
        + programs.flatMap { [$0.name, $0.name.asciiLowercased] }
    ).filter { $0.sandbox == .host || $0.sandbox == ownSnap }
    // A hidden entry, such as that of one settings panel, is not what a person would pick.
    func listed(_ id: String?) -> AppEntry? {
      guard let id else { return nil }
      return entries.first { $0.id.description == id && $0.isListed && !$0.needsTerminal }
    }
    if let entry = listed(process.launchedAs?.description) { return .init(entry, by: .launcher) }
    if let entry = process.registeredAs.lazy.compactMap(listed).first {
      return .init(entry, by: .registration)
    }

    guard let program = programs.first else { return nil }
    let unit = listed(process.cgroups.unitAppID)
    let lowercaseName = program.name.asciiLowercased
    let tests: [(Clue, (AppEntry) -> Bool)] = [
      (.appImage, { process.isInsideAppImage && $0.path != nil && $0.path == process.appImage }),
      (.program, { runs($0, programs, process) }),
      (.launcherScript, { leads($0, to: program, process) }),
      (.server, { $0.server?.name == program.name }),
      (.entryName, { $0.likelyNames.contains(lowercaseName) }),
    ]
    for (clue, test) in tests {
      let matches = entries.filter(test)
      if let entry = matches.first(where: { $0.id == unit?.id }) ?? matches.best(for: program.name)
      {
        return .init(entry, by: clue)
      }
    }
    // In the unit of a script or an AppImage, this is what that is for. In the unit of any other
    // program, or on a terminal, it is something else that the app has started.
    if let unit, !process.hasTerminal,
      unit.scriptTargets != nil || unit.path != nil && unit.path == process.appImage
    {
      return .init(unit, by: .unit)
    }
    return .init(AppID(approximating: program.ownName), by: .name, isListed: false)
  }

  /// What the process may be known as, the most telling first.
  static func programs(of process: ProcessClues) -> [Program] {
    let called = Program(command: process.arguments)
    guard let executable = process.executable, !Program.isInterpreter(executable) else {
      return called.map { [$0] } ?? []
    }
    // One executable can be several programs, by the name that it is called by. A process that
    // sets its title joins all its arguments into the first.
    let alias = Program(command: Array((process.arguments.first?.words ?? []).prefix(1)))
    return [Program(command: [executable]), alias].compactMap { $0 }
  }

  private static func runs(_ entry: AppEntry, _ programs: [Program], _ process: ProcessClues)
    -> Bool
  {
    guard let program = entry.program, let first = programs.first else { return false }
    // Many apps have a main.py.
    if let script = process.scriptPath, let path = entry.path, program.isInterpreted {
      return script == path
    }
    let path = first.isInterpreted ? process.scriptPath : process.executable
    return path != nil && path == entry.path || programs.contains { $0.name == program.name }
  }

  /// Whether the entry's program is a script that starts this process.
  private static func leads(_ entry: AppEntry, to program: Program, _ process: ProcessClues) -> Bool
  {
    guard let targets = entry.scriptTargets, let script = entry.path else { return false }
    let isTarget = targets.contains { target in
      guard let path = target.path, let running = process.scriptPath else {
        return target.name == program.name
      }
      return path == running
    }
    // As google-chrome is to chrome, and soffice to soffice.bin.
    let isBeside =
      script.parentPath == (process.scriptPath ?? process.executable)?.parentPath
      && script.baseName.parts("-").contains(program.name)
    return isTarget || script == process.parentScriptPath || isBeside
  }
}

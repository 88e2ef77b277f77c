import DuskCore
import Posix
import Text

/// Which app a process is. No one clue is enough: an app typed in a terminal is in the terminal's
/// unit, and browsers register ids that no entry has. It does no I/O.
package struct Identification: Equatable, Sendable {
  /// What decided, in the order in which they are tried.
  package enum Clue: String, Sendable {
    case sandbox = "its sandbox"
    case run = "duskctl run"
    case launcher = "the entry that launched it"
    case registration = "the id that it gave the portal"
    case program = "its program"
    case launcherScript = "the script that starts it"
    case entryName = "an entry named like its program"
    case unit = "its systemd unit"
    case name = "its program's name, as it has no entry"
  }

  package let app: AppID
  package let clue: Clue

  private init(_ app: AppID, by clue: Clue) {
    self.app = app
    self.clue = clue
  }

  /// Nil for a process that has ended, or a sandbox that does not say what it is.
  package init?(of process: ProcessClues, among entries: [AppEntry]) {
    let found: Identification?
    switch process.confinement {
    case .flatpak(let name): found = (try? AppID(name)).map { .init($0, by: .sandbox) }
    case .snap(let name): found = .init(Self.snap(name, process, entries), by: .sandbox)
    case .host, .hidden: found = Self.host(process, entries)
    case .unknown: found = nil
    }
    guard let found else { return nil }
    self = found
  }

  private static func snap(_ name: String, _ process: ProcessClues, _ entries: [AppEntry]) -> AppID
  {
    let own = entries.filter { $0.id.description.cut(at: "_")?.before == name }
    let exact = own.first { $0.isListed && $0.id.description == process.cgroups.snapEntryID }
    return (exact ?? best(of: own, for: name))?.id ?? AppID(approximating: "snap." + name)
  }

  private static func host(_ process: ProcessClues, _ entries: [AppEntry]) -> Identification? {
    if let app = process.relayedAs { return .init(app, by: .run) }
    // A hidden entry, such as that of one settings panel, is not what a person would pick.
    func listed(_ id: String?) -> AppEntry? {
      guard let id else { return nil }
      return entries.first { $0.id.description == id && $0.isListed && !$0.needsTerminal }
    }
    if let entry = listed(process.launchedAs?.description) { return .init(entry.id, by: .launcher) }
    if let entry = listed(process.registeredAs) { return .init(entry.id, by: .registration) }

    let programs = programs(of: process)
    guard let name = programs.first?.name else { return nil }
    let unit = listed(process.cgroups.unitAppID)
    let lowercaseName = name.asciiLowercased
    let tests: [(Clue, (AppEntry) -> Bool)] = [
      (.program, { runs($0, programs, process) }),
      (.launcherScript, { leads($0, to: programs[0], process) }),
      (.entryName, { $0.likelyNames.contains(lowercaseName) }),
    ]
    for (clue, test) in tests {
      let matches = entries.filter(test)
      if let entry = matches.first(where: { $0.id == unit?.id }) ?? best(of: matches, for: name) {
        return .init(entry.id, by: clue)
      }
    }
    // In the unit of a script, this is what the script is for. In that of any other program, or
    // on a terminal, it is something else that the app has started.
    if let unit, unit.scriptTargets != nil, !process.hasTerminal {
      return .init(unit.id, by: .unit)
    }
    return .init(AppID(approximating: name), by: .name)
  }

  /// What the process may be known as, the most telling first.
  private static func programs(of process: ProcessClues) -> [Program] {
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
    guard let program = entry.program else { return false }
    // Many apps have a main.py.
    if let script = process.scriptPath, let path = entry.path, program.isInterpreted {
      return script == path
    }
    let path = programs[0].isInterpreted ? process.scriptPath : process.executable
    return path != nil && path == entry.path || programs.contains { $0.name == program.name }
  }

  /// Whether the entry's program is a script that starts this process.
  private static func leads(_ entry: AppEntry, to program: Program, _ process: ProcessClues) -> Bool
  {
    guard let targets = entry.scriptTargets, let script = entry.path else { return false }
    // As google-chrome is to chrome, and soffice to soffice.bin.
    let isBeside =
      script.parentPath == (process.scriptPath ?? process.executable)?.parentPath
      && script.baseName.parts("-").contains(program.name)
    return targets.contains(program.name) || script == process.parentScriptPath || isBeside
  }

  /// The one that a person would pick: in the menu, for the program as a whole, and named for it.
  private static func best(of entries: [AppEntry], for program: String) -> AppEntry? {
    func rank(_ entry: AppEntry) -> (Int, Int, Int, Int, AppID) {
      (
        entry.isListed ? 0 : 1, entry.likelyNames.contains(program.asciiLowercased) ? 0 : 1,
        entry.program?.argumentCount ?? 0, entry.id.description.utf8.count, entry.id
      )
    }
    return entries.min { rank($0) < rank($1) }
  }
}

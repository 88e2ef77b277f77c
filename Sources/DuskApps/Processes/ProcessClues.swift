import DuskCore
import Linux

/// What can be seen of a process from outside, that bears on which app it is.
package struct ProcessClues: Hashable, Sendable {
  private static let displayLibraries = ["libwayland-client.", "libX11.", "libxcb."]
  private static let toolkitVariables = [
    "GTK3_MODULES", "GTK_PATH", "QT_QPA_GENERIC_PLUGINS", "GTK_THEME", "ADW_DEBUG_COLOR_SCHEME",
  ]

  package var pid: Int32 = 0
  /// With the pid, this tells one process from any other.
  package var startTime = ""
  package var parent: Int32 = 0
  package var group: Int32 = 0
  package var session: Int32 = 0
  package var hasTerminal = false
  package var confinement = Confinement.host
  package var cgroups = Cgroups("")
  package var arguments: [String] = []
  /// Nil where /proc hides it.
  package var executable: String?
  /// Where the script that an interpreter runs really is.
  package var scriptPath: String?
  /// The same for the parent process.
  package var parentScriptPath: String?
  /// What `duskctl run` was told.
  package var runAs: AppID?
  /// The entry that GLib says it started this very process from.
  package var launchedAs: AppID?
  /// What its connections have told the portal's registry, the first one first.
  package var registeredAs: [String] = []
  /// The AppImage that it, or a process above it, was started from.
  package var appImage: String?
  /// Whether its program is one of that image's own.
  package var isInsideAppImage = false
  /// Those of `toolkitVariables` that it has.
  package var variables: [String: String] = [:]
  /// These two are read in a sandbox too, and so are only its own word.
  package var calledProgram: String?
  package var isSteamGame = false
  /// These four are known only after `readLibraries`.
  package var toolkit: Toolkit?
  package var canShowWindows = false
  package var hasLoadedAdapter = false
  /// Swing draws its windows by itself, and never gives its GTK, or the adapter in that, a turn.
  package var copiesLookAtStart = false

  package init() {}

  var programName: String { Identification.programs(of: self).first?.name ?? "" }

  var hasAdapterVariables: Bool {
    let name = [3: "GTK3_MODULES", 4: "GTK_PATH"][toolkit?.gtkVersion] ?? "QT_QPA_GENERIC_PLUGINS"
    return variables[name]?.contains(text: "duskd") == true
  }

  /// The variable that fixes its theme, if one does.
  var themeVariable: String? {
    let names = toolkit == .libadwaita ? ["GTK_THEME", "ADW_DEBUG_COLOR_SCHEME"] : ["GTK_THEME"]
    return toolkit?.gtkVersion == nil ? nil : names.first { variables[$0] != nil }
  }

  /// Whether it works in the background, by where it is installed or where systemd has put it.
  package var isService: Bool {
    let places = (cgroups.unifiedPath ?? "").parts("/") + (executable ?? "").parts("/")
    return places.contains(where: ["session.slice", "background.slice", "libexec"].contains)
  }

  /// It may wait for the disk, or for ever on a sandbox's file system. `handle` is a pidfd.
  package init(of pid: Int32, handle: Descriptor?, folders: Folders) {
    self.pid = pid
    confinement = Confinement(of: pid, handle: handle)
    cgroups = (try? Cgroups(of: pid)) ?? cgroups
    let process = ProcessFiles(pid)
    executable = process.executable
    if let status = process.status {
      (startTime, parent, group) = (status.startTime, status.parent, status.group)
      (session, hasTerminal) = (status.session, status.terminal != 0)
    }
    let (command, environment) = (process.command, process.environment)
    calledProgram = Program(command: command)?.name
    isSteamGame = environment["SteamGameId"] != nil
    guard isOnHost else { return }
    arguments = command
    scriptPath = process.scriptPath(arguments: arguments)
    let parentFiles = ProcessFiles(parent)
    parentScriptPath = parentFiles.scriptPath(arguments: parentFiles.arguments)
    read(environment)
    runAs = RunName.of(process, folders)
  }

  /// Apart from the rest, since a browser's list takes milliseconds to read.
  package mutating func readLibraries() {
    guard isOnHost else { return }
    let libraries = ProcessFiles(pid).libraries
    toolkit = Toolkit(libraries: libraries)
    hasLoadedAdapter = libraries.contains { $0.hasPrefix("libduskd-") }
    copiesLookAtStart =
      toolkit == .gtk3 && libraries.contains { $0.matches(pattern: "libawt_*awt.so") }
      && !libraries.contains { $0.hasPrefix("libswt-") }
    canShowWindows = libraries.contains { Self.displayLibraries.contains(where: $0.hasPrefix) }
  }

  var isOnHost: Bool { confinement == .host || confinement == .hidden }

  private mutating func read(_ environment: Environment) {
    for name in Self.toolkitVariables { variables[name] = environment[name] }
    // Children inherit all of these variables.
    if environment["GIO_LAUNCHED_DESKTOP_FILE_PID"] == "\(pid)" {
      launchedAs = environment["GIO_LAUNCHED_DESKTOP_FILE"]?.baseName.before(suffix: ".desktop")
        .map(AppID.init(approximating:))
    }
    appImage = environment["APPIMAGE"].flatMap(Files.canonicalPath)
    if let folder = environment["APPDIR"] {
      isInsideAppImage = [executable, scriptPath].contains { $0?.hasPrefix(folder + "/") == true }
    }
  }
}

extension ProcessFiles {
  /// An interpreter that sets its title, as Electron does, joins all its arguments into the first.
  fileprivate var command: [String] {
    let arguments = arguments
    let isJoined = arguments.count == 1 && executable.map(Program.isInterpreter) == true
    guard isJoined, case let words = arguments[0].words,
      words.first.map(Program.isInterpreter) == true
    else { return arguments }
    return words
  }

  func scriptPath(arguments: [String]) -> String? {
    guard let program = Program(command: arguments), program.isInterpreted else { return nil }
    return Files.canonicalPath(
      program.word.hasPrefix("/") ? program.word : "\(folder)/cwd/\(program.word)")
  }
}

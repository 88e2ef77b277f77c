import DuskCore
import Posix
import Text
import XDG

/// What can be seen of a process from outside, that bears on which app it is.
package struct ProcessClues: Sendable {
  package private(set) var pid: Int32 = 0
  package var confinement = Confinement.host
  package var cgroups = Cgroups("")
  package var arguments: [String] = []
  /// Nil where /proc hides it.
  package var executable: String?
  /// Where the script that an interpreter runs really is.
  package var scriptPath: String?
  /// The same for the parent process.
  package var parentScriptPath: String?
  package var hasTerminal = false
  package var toolkit: Toolkit?
  package var hasAdapterVariables = false
  /// The id given to `duskctl run`.
  package var relayedAs: AppID?
  /// The entry that GLib says it started this very process from.
  package var launchedAs: AppID?
  /// What it told the portal's registry.
  package var registeredAs: String?
  /// With the pid, this tells one process from any other.
  package private(set) var startTime = ""

  package init() {}

  /// Whether it works in the background, by where it is installed or where systemd has put it.
  package var isService: Bool {
    let places = (cgroups.unifiedPath ?? "").parts("/") + (executable ?? "").parts("/")
    return places.contains(where: ["session.slice", "background.slice", "libexec"].contains)
  }

  /// It may wait for the disk, or for ever on a sandbox's file system. `handle` is a pidfd.
  package init(of pid: Int32, handle: Descriptor?) {
    self.pid = pid
    confinement = Confinement(of: pid, handle: handle)
    cgroups = (try? Cgroups(of: pid)) ?? cgroups
    guard confinement == .host || confinement == .hidden else { return }
    let process = ProcessFiles(pid)
    let status = process.status
    arguments = process.arguments
    executable = process.executable
    scriptPath = process.scriptPath(arguments: arguments)
    hasTerminal = status?.hasTerminal == true
    toolkit = Toolkit(libraries: process.libraries)
    startTime = status?.startTime ?? ""
    if let parent = status.map({ ProcessFiles($0.parent) }) {
      parentScriptPath = parent.scriptPath(arguments: parent.arguments)
    }

    let environment = process.environment
    hasAdapterVariables =
      environment[toolkit == .gtk3 ? "GTK3_MODULES" : "QT_QPA_GENERIC_PLUGINS"]?.contains(
        text: "duskd") == true
    let relay = environment["DBUS_SESSION_BUS_ADDRESS"].flatMap(RelayAddress.relayProcess)
    relayedAs =
      RelayAddress.app(ofRelay: arguments)
      ?? relay.flatMap { RelayAddress.app(ofRelay: ProcessFiles($0).arguments) }
    // Children inherit these variables.
    if environment["GIO_LAUNCHED_DESKTOP_FILE_PID"] == "\(pid)" {
      launchedAs = environment["GIO_LAUNCHED_DESKTOP_FILE"]?.baseName.before(suffix: ".desktop")
        .map(AppID.init(approximating:))
    }
  }
}

extension ProcessFiles {
  fileprivate func scriptPath(arguments: [String]) -> String? {
    guard let program = Program(command: arguments), program.isInterpreted else { return nil }
    return Files.canonicalPath(
      program.word.hasPrefix("/") ? program.word : "\(folder)/cwd/\(program.word)")
  }
}

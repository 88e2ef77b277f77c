import Linux

// IDEs and editors' plugins learn the scheme from a child, which has to get their own.
extension Identification {
  /// They start programs for everyone, and ask nothing themselves.
  private static let launchers = ["systemd", "dbus-daemon"]
  private static let generations = 4

  /// The app that a process with no entry asks for, and that app's own process. Nil if it is no
  /// helper. It does no I/O but through `parentOf`.
  package func helpedApp(
    of process: ProcessClues, in catalog: AppCatalog, parentOf: (ProcessClues) -> ProcessClues?
  ) -> (identification: Identification, process: ProcessClues)? {
    // A tool of the bus is there to ask. Any other program has to lack windows of its own, stay in
    // its parent's session, and have a parent that menus show.
    let isBusTool = Self.isBusTool(process)
    guard !isListed, isBusTool || !process.canShowWindows else { return nil }
    var helped: (Identification, ProcessClues)?
    var child = process
    for _ in 0..<Self.generations {
      guard let parent = parentOf(child), Self.mayHaveAsked(parent, through: child),
        isBusTool || parent.session == child.session,
        let found = Identification(of: parent, in: catalog)
      else { break }
      let program = (parent.executable ?? "").baseName
      let isGoBetween = Program.shells.contains(program) || program == "timeout"
      let hasName = !isGoBetween || parent.scriptPath != nil && !parent.arguments.contains("-c")
      if hasName, found.isListed || isBusTool {
        helped = (.init(found.app, by: .helper, isListed: found.isListed), parent)
      }
      guard isGoBetween, !(hasName && found.isListed) else { break }
      child = parent
    }
    return helped
  }

  static func isBusTool(_ process: ProcessClues) -> Bool {
    programs(of: process).first?.isBusTool == true
  }

  private static func mayHaveAsked(_ parent: ProcessClues, through child: ProcessClues) -> Bool {
    // A terminal gives its program a process group of its own, as a shell does to what is typed.
    let wasTyped = child.hasTerminal && child.group != parent.group
    return !wasTyped && parent.pid > 1 && parent.confinement == .host
      && !launchers.contains(parent.programName) && !CallerKind.isOfDesktop(parent)
  }
}

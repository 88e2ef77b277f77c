import DBus
import DuskBus
import DuskCore
import DuskFiles
import DuskTerminals
import Linux

/// Stores the user's word, by which the daemon drives the desktop's look and the terminals.
struct EnablementStep: SetupStep {
  let setup: Setup
  private var environment: Environment { setup.places.ofDaemon }

  func apply(with files: UserFiles) -> [SetupFact] {
    store(.enabled, with: files)
      + attempt {
        // That starts the daemon if need be.
        _ = try setup.session?.bus.state(of: nil)
        try setup.session?.bus.ask(.setEnabled(true))
      }
  }

  func check() -> [SetupFact] { setup.isEnabled ? [] : [.notEnabled] }

  func undo(with files: UserFiles) -> [SetupFact] {
    let configuration = ConfigurationReport(environment.folders).configuration
    var layers = Layers()
    layers.overrides = OverridesFile(environment.folders).peek() ?? layers.overrides
    let holdsBack = !TerminalWishes(layers, configuration.terminals).isEmpty
    var facts = store(holdsBack ? .disabled : nil, with: files)
    _ = setup.session?.bus.askIfRunning(.setEnabled(false), timeout: Connection.defaultTimeout)
    // What a daemon that is away or hangs has not put back.
    facts += setup.failures(of: DesktopJobs.giveBack, setup.session?.desktop)
    facts += attempt {
      guard try !TerminalSweep.resetAll(in: environment) else { return }
      throw InputError(
        "a terminal still has duskd's colours, since its output is stopped or never pauses; press Ctrl+Q "
          + "in it, and run this again")
    }
    return facts + (configuration.syncsDesktop == true ? [.syncOutlastsDisable] : [])
  }

  private func store(_ word: Enablement?, with files: UserFiles) -> [SetupFact] {
    let others = setup.places.all.flatMap { place in
      Enablement.allCases.filter { $0 != word }.map { $0.marker(in: place.folders) }
    }
    let facts = others.flatMap { path in
      attempt {
        try files.withdraw(path)
        // Only that it is there counts, whoever has made it.
        try files.remove(path)
      }
    }
    guard let word else { return facts }
    let text =
      word == .enabled
      ? "# This turns on sync = auto.\n" : "# Terminals are left alone until: duskctl enable\n"
    return facts + attempt { try files.create(word.marker(in: environment.folders), text) }
  }
}

extension Setup {
  /// Runs a job of `disable`. The desktops' settings are written through services, which need a bus.
  func failures<Question>(of job: DesktopJob<Question, [String]>, _ question: Question)
    -> [SetupFact]
  {
    let needsBus = session == nil && environment.path(of: "dbus-run-session") != nil
    do {
      let prefix = needsBus ? ["dbus-run-session", "--"] : []
      return try job.run(question, in: places.ofDaemon, under: prefix).map(SetupFact.failed)
    } catch {
      return [SetupFact(error)]
    }
  }
}

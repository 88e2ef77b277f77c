import DuskBus
import DuskCore
import DuskFiles
import Harness
import Linux
import Testing

@testable import DuskSetup

/// Each step by itself, with no session bus. Tests/Desktops has what only a running desktop shows.
@Suite struct SetupStepTests {
  enum Step: CaseIterable {
    case enablement, environment, profile, x11Script, starter, front

    func made(for setup: Setup) -> any SetupStep {
      switch self {
      case .enablement: EnablementStep(setup: setup)
      case .environment: EnvironmentStep(setup: setup)
      case .profile: ProfileStep(setup: setup)
      case .x11Script: X11ScriptStep(setup: setup)
      case .starter: StarterStep(setup: setup)
      case .front: FrontStep(setup: setup)
      }
    }
  }

  func run(_ body: (TestSession, Setup, UserFiles) throws -> Void) throws {
    try TestSession.run(on: nil) { session in
      try session.write(
        "share/dbus-1/services/org.freedesktop.portal.Desktop.service",
        "[D-BUS Service]\nExec=/bin/true\n")
      let duskctl = try session.installWithAdapters(in: "usr")
      let environment = session.environment.adding(["SHELL": "/bin/bash", "DISPLAY": ":none"])
      try body(
        session, Setup(in: environment, duskctl: duskctl), try UserFiles(environment.folders))
    }
  }

  func faults(_ facts: [SetupFact]) -> [SetupFact] {
    facts.filter { $0.weight == .fault || $0 == .notEnabled }
  }

  @Test(arguments: Step.allCases) func itIsMissedAppliedSeenAndUndone(step: Step) throws {
    try run { session, setup, files in
      let step = step.made(for: setup)
      #expect(faults(step.check()) != [])
      #expect(step.apply(with: files) == [] && faults(step.check()) == [])
      let changes = files.changes
      #expect(step.apply(with: files) == [] && files.changes == changes)
      // Putting the look back takes a worker, which is not beside the tests.
      _ = step.undo(with: files)
      #expect(faults(step.check()) != [])
      #expect(Files.names(in: session.path("home")) == [])
    }
  }

  @Test(arguments: Step.allCases) func eachOfItsFilesIsMissed(step: Step) throws {
    try run { session, setup, files in
      let step = step.made(for: setup)
      #expect(step.apply(with: files) == [] && files.changes != [])
      for case .wrote(let path) in files.changes {
        try Files.move(path, to: session.path("away"))
        #expect(faults(step.check()) != [], "\(path)")
        try Files.move(session.path("away"), to: path)
      }
    }
  }

  @Test func aLaterFileInEnvironmentDIsNamed() throws {
    try run { session, setup, files in
      let step = EnvironmentStep(setup: setup)
      _ = step.apply(with: files)
      try session.write("home/.config/environment.d/zzz.conf", "# mine\nGTK3_MODULES=mine\n")
      guard case .variableReplaced(let line)? = faults(step.check()).first else {
        throw Failure("\(step.check())")
      }
      #expect((line.path.baseName, line.number) == ("zzz.conf", 2))
    }
  }

  @Test(arguments: ["Hidden=true", "X-GNOME-Autostart-enabled=false"])
  func anEntryThatTheDesktopHasTurnedOffIsNamed(line: String) throws {
    try run { session, setup, files in
      let (step, entry) = (StarterStep(setup: setup), "home/.config/autostart/duskd.desktop")
      _ = step.apply(with: files)
      try session.write(entry, (session.read(entry) ?? "") + line + "\n")
      #expect(step.check() == [.autostartOff(session.path(entry))])
    }
  }

  @Test func aProfileThatBecomesAnotherProgramStillGetsTheBlock() throws {
    try run { session, setup, files in
      try session.write("home/.profile", "exec false\n")
      let step = ProfileStep(setup: setup)
      #expect(
        step.apply(with: files) == [] && files.changes == [.wrote(session.path("home/.profile"))])
      #expect(step.check() == [])
      try session.write("home/.profile", "exec false\n")
      #expect(step.check() == [.lacking(session.path("home/.profile"))])
    }
  }

  @Test func theUnitsLinkGoesWithoutAUserManager() throws {
    try run { session, setup, files in
      let link = session.path(
        "home/.config/systemd/user/graphical-session.target.wants/duskd.service")
      try Files.replaceLink(link, target: "/usr/lib/systemd/user/duskd.service")
      #expect(UnitStep(setup: setup).undo(with: files) == [] && !Files.exists(link.parentPath))
    }
  }

  @Test func theControlsAreJudgedByWhatTheDesktopSays() {
    let (app, other) = (Shortcut.app.usualKeys[0], Shortcut.session.usualKeys[0])
    func facts(_ wanted: WantedKeys = [:], _ change: (inout Controls) -> Void) -> [SetupFact] {
      var controls = Controls()
      controls.keys = [.app: app, .session: other]
      change(&controls)
      return ControlsStep.facts(of: controls, wanted: wanted, on: "GNOME")
    }
    #expect(facts { $0.bound = [.app] } == [.key(.app, app), .keyNotBound(.session, other)])
    #expect(
      facts([.app: [], .session: [app]]) { $0.keys = [:] } == [.noFreeKey(.session, among: [app])])
    #expect(
      facts([.app: []]) { $0.script = .awaitsLogin } == [.scriptAwaitsLogin([.session: other])])
    #expect(
      facts { ($0.script, $0.detail) = (.unfit, "52") } == [
        .scriptUnfit(desktop: "GNOME", version: "52")
      ])
    #expect(
      facts { ($0.bound, $0.placeToEdit, $0.linesToPaste) = ([.app], "file", ["line"]) } == [
        .key(.app, app), .keysByHand([.session: other], place: "file", lines: ["line"]),
      ])
  }
}

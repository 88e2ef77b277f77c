import DBus
import DuskBus
import DuskCore
import DuskFiles
import Linux

/// The keys, and the windows' menu, on the desktop that this is run in.
struct ControlsStep: SetupStep {
  let setup: Setup
  private var environment: Environment { setup.places.ofDaemon }
  private var wanted: WantedKeys { ConfigurationReport(environment.folders).configuration.keys }

  /// The variables of the desktop that runs. From a console, the user manager has them.
  private var display: Environment? {
    [environment, setup.session?.bus.managerEnvironment].compactMap { $0 }.first(
      where: \.hasDesktop)
  }

  func apply(with files: UserFiles) -> [SetupFact] {
    guard display != nil, setup.session != nil else { return [.keysNeedDesktop] }
    return attempt { _ = try DesktopJobs.addControls.run(wanted, in: environment) }
  }

  func check() -> [SetupFact] {
    guard let display, setup.session != nil else { return [] }
    do {
      let controls = try DesktopJobs.checkControls.run(wanted, in: environment)
      return Self.facts(of: controls, wanted: wanted, on: DesktopFacts(in: display).title)
        + facts(of: controls.inverter)
    } catch {
      return [SetupFact(error)]
    }
  }

  func undo(with files: UserFiles) -> [SetupFact] {
    setup.failures(of: DesktopJobs.removeControls, Nothing())
  }

  /// A desktop that has never inverted is worth a word only to someone who has asked for that.
  private func facts(of inverter: Controls.Inverter) -> [SetupFact] {
    guard setup.session?.bus.hasOwner("\(Endpoint.inverter.name)") == false else { return [] }
    let isWanted = OverridesFile(environment.folders).peek()?.inversions.isEmpty == false
    return isWanted || inverter == .needsRebuild ? [.cannotInvert(inverter)] : []
  }

  static func facts(of controls: Controls, wanted: WantedKeys, on desktop: String) -> [SetupFact] {
    switch controls.script {
    case .notInstalled: return [.scriptNotInstalled]
    case .off: return [.scriptOff]
    case .allExtensionsOff: return [.extensionsOff]
    case .unfit: return [.scriptUnfit(desktop: desktop, version: controls.detail)]
    case .failed: return [.scriptFailed(desktop: desktop, detail: controls.detail)]
    case .awaitsLogin, .unneeded, .running: break
    }
    var facts: [SetupFact] = []
    var unbound: [Shortcut: Chord] = [:]
    for shortcut in Shortcut.allCases where wanted[shortcut] != [] {
      guard let key = controls.keys[shortcut] else {
        facts.append(.noFreeKey(shortcut, among: wanted[shortcut] ?? shortcut.usualKeys))
        continue
      }
      if controls.bound.contains(shortcut) {
        facts.append(.key(shortcut, key))
      } else if controls.script == .awaitsLogin || controls.placeToEdit != nil {
        unbound[shortcut] = key
      } else {
        facts.append(.keyNotBound(shortcut, key))
      }
    }
    if controls.script == .awaitsLogin { return facts + [.scriptAwaitsLogin(unbound)] }
    guard let place = controls.placeToEdit, !unbound.isEmpty else { return facts }
    return facts + [.keysByHand(unbound, place: place, lines: controls.linesToPaste)]
  }
}

extension Setup {
  /// Why no window can be inverted now, and what to do.
  package var obstacleToInversion: String {
    let inverter = (try? DesktopJobs.checkControls.run(WantedKeys(), in: environment))?.inverter
    let reason = inverter == .unsupported || isEnabled ? inverter : .awaitsLogin
    return SetupFact.cannotInvert(reason ?? .unsupported).sentence
  }
}

import DBus
import DuskBus
import DuskCore
import Linux

// What the doctor can tell of the portal, its backends and its front.
extension BusExamination {
  /// Where it is set up for the front, that step tells whether it is in use.
  func examinePortal(isSetUp: Bool) {
    let version = PortalInstallation.version(environment)
    let name = "xdg-desktop-portal" + (version.map { " " + $0 } ?? "")
    guard isRunning(Endpoint.portal.name) else {
      if let obstacle = PortalUnit(on: bus)?.obstacle, environment.hasDesktop {
        return findings.fault(
          "\(name) is not running, and systemd will not start it: \(obstacle)",
          remedy: "Start it by hand; "
            + RunningPortal(on: bus, environment: environment).remedyByHand)
      }
      if isActivatable(Endpoint.portal.name) {
        return findings.note(
          "\(name) is not running; an app will start it", remedy: restartPortal)
      }
      return findings.note(
        "There is no portal, so only apps that ask duskd can follow",
        remedy: "Install xdg-desktop-portal")
    }
    // At login, a front waits a moment for the daemon.
    let front = bus.awaitFront(atMost: isSetUp ? Self.patience : .zero)
    if front == .silent, let process = bus.frontProcess { return reportSilence(of: process) }
    let served = read(.portal, as: name)

    let used = SettingsBackends.busNames(in: environment)
    var values: Set<Scheme> = []
    for busName in bus.runningBackends {
      let backend = busName.description
      if let value = read(.backend(busName), as: backend), used.contains(backend) {
        values.insert(value.scheme ?? .light)
      }
    }
    if values.count > 1, front != .inUse {
      findings.fault(
        "The Settings backends disagree, so apps can flip between them",
        remedy: "Name one in portals.conf, or run: duskctl enable")
    }
    if !isSetUp { examineUse(front, served: served) }
  }

  private func reportSilence(of front: FrontProcess) {
    let fault =
      "duskd's front (process \(front.id)) does not answer, so every call to the portal hangs"
    if bus.isSharingScreen(environment) {
      findings.fault(
        fault + ". It stays while a screen is being shared",
        remedy: "End the share, or end it and the front at once: duskctl enable --restart")
    } else {
      findings.fault(fault, remedy: "duskd replaces it in 10 s; if not, run: duskctl enable")
    }
  }

  private func examineUse(_ front: FrontState, served: SystemScheme?) {
    guard let state = state(of: nil) else { return }
    if front == .inUse {
      findings.fine("duskd is in front of the portal")
    } else {
      let differs = (served?.side ?? .light) != state.scheme
      findings.note(
        "duskd is not in front of the portal, so apps hear no override"
          + (differs ? ", nor that the session is \(state.scheme.rawValue)" : ""),
        remedy: "duskctl enable")
    }
  }

  private func read(_ source: Endpoint, as name: String) -> SystemScheme? {
    let isPortal = source.name == Endpoint.portal.name
    let started = EventLoop.now
    do {
      let value = try ask(source, "Read", Setting.colorScheme.arguments).first?.unwrapped
      let milliseconds = ((EventLoop.now - started) / .microseconds(100)).rounded() / 10
      guard let number = value?.uint32 else {
        findings.fault(
          "\(name) gives a color-scheme of the wrong type", remedy: "Upgrade or remove it")
        return nil
      }
      let scheme = SystemScheme(portalValue: number)
      findings.fine("\(name) gives \(number) (\(scheme.rawValue)) in \(milliseconds) ms")
      return scheme
    } catch {
      if error.name == .noReply {
        findings.fault(
          "\(name) does not answer", remedy: "End its process; the next call starts it again")
      } else if isPortal, bus.frontState() == .inUse {
        findings.fine("\(name) has no color-scheme of its own")
      } else if isPortal {
        findings.fault(
          "\(name) has no color-scheme (\(error.name))",
          remedy: "Install your desktop's portal backend, or run: duskctl enable")
      } else {
        findings.fine("\(name) has no color-scheme")
      }
      return nil
    }
  }

  private var restartPortal: String {
    isRunning(Endpoint.systemd.name)
      ? "systemctl --user restart xdg-desktop-portal"
      : "Start the portal again; any call to it does that"
  }
}

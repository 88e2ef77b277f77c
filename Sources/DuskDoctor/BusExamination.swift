import DBus
import DuskApps
import DuskBus
import DuskCore
import DuskPortal
import DuskSetup
import Posix
import XDG

/// The doctor's questions on the bus. Each has a deadline, and none starts a service.
struct BusExamination {
  private static let patience = Duration.seconds(2)

  private let findings: Findings
  private let environment: Environment
  let bus: Connection

  init?(_ findings: Findings, _ environment: Environment) {
    self.findings = findings
    self.environment = environment
    do {
      // In a wrapped terminal, the relay would answer for the portal.
      bus = try Connection.sessionBus(in: environment.withoutRelay, loop: EventLoop())
      try bus.wait(.bus, "GetId", timeout: Self.patience)
    } catch {
      findings.fault("No session bus: \(error)", remedy: "Run this in your desktop session")
      return nil
    }
  }

  var managerEnvironment: Environment? { bus.managerEnvironment }

  func state(of app: AppID?) -> State? {
    let request = Request.state(of: app)
    return State(try? ask(request.target, request.member, request.arguments).first)
  }

  func examineDaemon() {
    let start = "systemctl --user enable --now duskd, or run duskd"
    if let state = state(of: nil) {
      findings.fine("duskd says \(state.scheme.rawValue) (source: \(state.source.rawValue))")
    } else if isRunning(Endpoint.appearance.name) {
      findings.fault("duskd does not answer", remedy: "systemctl --user restart duskd")
    } else if isActivatable(Endpoint.appearance.name) {
      findings.note("duskd is not running; the next call starts it", remedy: start)
    } else {
      findings.fault(
        "duskd is not running, and is not installed", remedy: "make install-user, or run duskd")
    }

    guard isRunning(Endpoint.systemd.name) else {
      return findings.note(
        "There is no systemd user manager", remedy: "Start duskd with your desktop")
    }
    let name = [Value.string("duskd.service")]
    guard let enablement = try? ask(.systemd, "GetUnitFileState", name).first?.string else {
      return findings.note("duskd.service is not installed", remedy: "make install-user")
    }
    let unit = Endpoint(
      name: Endpoint.systemd.name, path: "/org/freedesktop/systemd1/unit/duskd_2eservice",
      interface: "org.freedesktop.systemd1.Unit")
    let activity = property("ActiveState", of: unit)?.string ?? "unknown"
    let text = "duskd.service is \(enablement) and \(activity)"
    if activity == "failed" {
      findings.fault(text, remedy: "Read why: journalctl --user -u duskd")
    } else if enablement.hasPrefix("masked") {
      findings.fault(text, remedy: "systemctl --user unmask duskd")
    } else if enablement == "disabled" {
      findings.note(
        text, remedy: "For the schedule and hooks at login: systemctl --user enable duskd")
    } else {
      findings.fine(text)
    }
  }

  func examineTray() {
    let unit = [Value.string("duskd-tray.service")]
    guard (try? ask(.systemd, "GetUnitFileState", unit))?.first?.string == "enabled" else { return }
    let isRunning = ProcessFiles.ownProcesses.contains {
      ProcessFiles($0).arguments.map(\.baseName) == ["duskctl", "tray"]
    }
    if isRunning { return findings.fine("The tray is running") }
    findings.fault(
      "The tray is enabled, but is not running",
      remedy: "systemctl --user start duskd-tray; on sway, put 'exec duskctl tray' in its config")
  }

  func examinePortal() {
    let installation = try? PortalInstallation(environment)
    let name = "xdg-desktop-portal" + (installation.map { " \($0.version)" } ?? "")
    guard isRunning(Endpoint.portal.name) else {
      if isActivatable(Endpoint.portal.name) {
        return findings.note(
          "\(name) is not running; an app will start it", remedy: restartPortal)
      }
      return findings.note(
        "There is no portal, so only wrapped apps and those that ask duskd can follow",
        remedy: "Install xdg-desktop-portal")
    }
    // At login, a front waits a moment for the daemon.
    let isBehindFront = bus.awaitFront(
      atMost: PortalStatus.isSetUp(environment) ? Self.patience : .zero)
    let served = read(.portal, as: name)
    let isInUse = bus.isBackendInUse == true

    let running = ((try? ask(.bus, "ListNames").first?.elements) ?? []).compactMap(\.string)
    let used = BackendChoice.desktopBusNames(environment)
    var values: Set<Scheme> = []
    for backend in running.sorted() where backend.hasPrefix("org.freedesktop.impl.portal.desktop.")
    {
      let isOurs = backend == BackendChoice.ownBusName
      guard !isOurs || isInUse, let busName = BusName(validating: backend) else { continue }
      if let value = read(.backend(busName), as: backend), used.contains(backend) {
        values.insert(value.scheme ?? .light)
      }
    }
    if values.count > 1, !isInUse, !isBehindFront {
      findings.fault(
        "The Settings backends disagree, so apps can flip between them",
        remedy: "Name one in portals.conf, or run: duskctl enable")
    }
    examineUse(isBehindFront: isBehindFront, isBackend: isInUse, served: served)
  }

  private func examineUse(isBehindFront: Bool, isBackend: Bool, served: SystemScheme?) {
    guard let state = state(of: nil) else { return }
    if isBehindFront {
      findings.fine("duskd is in front of the portal")
    } else if isBackend {
      findings.note(
        "duskd is the portal's backend, which has one scheme for all apps", remedy: "duskctl enable"
      )
    } else if PortalStatus.isSetUp(environment) {
      let cause = bus.bypassFront() == nil ? "was started without it" : "its front is not in use"
      findings.fault("The portal is set up for duskd, but \(cause)", remedy: "duskctl enable")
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
      } else if isPortal, bus.daemonStatus?.isFrontInUse == true {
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

  private func ask(_ target: Endpoint, _ member: MemberName, _ arguments: [Value] = [])
    throws(BusError) -> [Value]
  {
    try bus.wait(target, member, arguments, timeout: Self.patience, autoStart: false)
  }

  private func property(_ name: String, of target: Endpoint) -> Value? {
    try? ask(target.properties, "Get", [.string(target.interface.description), .string(name)])
      .first?.unwrapped
  }

  private var restartPortal: String {
    isRunning(Endpoint.systemd.name)
      ? "systemctl --user restart xdg-desktop-portal"
      : "Start the portal again; any call to it does that"
  }

  func isRunning(_ name: BusName) -> Bool {
    bus.hasOwner(name.description, timeout: Self.patience) == true
  }

  private func isActivatable(_ name: BusName) -> Bool {
    (try? ask(.bus, "ListActivatableNames"))?.first?.elements.contains(.string(name.description))
      == true
  }
}

import DBus
import DuskApps
import DuskBus
import DuskFront
import Glibc
import Posix
import Text
import XDG

/// The services of the present login, as far as `enable` and `disable` have to move them.
struct RunningSession {
  private static let daemonUnit = "duskd.service"
  /// A portal whose backend hangs takes 25 s to start.
  private static let patience = Duration.seconds(60)

  let hasSystemd: Bool
  private let bus: Connection
  private let environment: Environment

  /// Nil if there is no session bus.
  init?(_ environment: Environment) {
    self.environment = environment.withoutRelay
    guard let bus = try? Connection.sessionBus(in: self.environment, loop: EventLoop()),
      let hasSystemd = bus.hasOwner(Endpoint.systemd.name.description)
    else { return nil }
    self.bus = bus
    self.hasSystemd = hasSystemd
  }

  /// Whether systemd is what starts the portal.
  var hasPortalUnit: Bool { state(ofUnitFile: FrontSetup.unit) != nil }

  var isPortalRunning: Bool { bus.hasOwner(Endpoint.portal.name.description) == true }

  /// Nil if the portal has no front.
  var isFrontInUse: Bool? { bus.bypassFront() }

  /// A portal that is started without the desktop's variables picks the wrong backends.
  var canStartPortal: Bool {
    (hasSystemd ? bus.managerEnvironment : environment)?.hasDesktop == true
  }

  /// Whether the desktop starts the daemon's unit at login, as GNOME and Plasma do.
  var startsUnits: Bool {
    hasSystemd && (try? systemctl("is-active", "graphical-session.target")) != nil
  }

  func rereadFiles() throws {
    if hasSystemd { try bus.wait(.systemd, "Reload") }
    try bus.wait(.bus, "ReloadConfig")
  }

  /// A package enables it for every user, and that is the administrator's to undo.
  func setDaemonEnabled(_ isEnabled: Bool) throws -> [FileChange] {
    guard let state = state(ofUnitFile: Self.daemonUnit), !isEnabled || state != "enabled" else {
      return []
    }
    let arguments: [Value] = [.strings([Self.daemonUnit]), .bool(false)]
    let reply =
      isEnabled
      ? try bus.wait(.systemd, "EnableUnitFiles", arguments + [.bool(false)])
      : try bus.wait(.systemd, "DisableUnitFiles", arguments)
    return (reply.last?.elements ?? []).compactMap { $0.elements.dropFirst().first?.string }
      .map { isEnabled ? .wrote($0) : .removed($0) }
  }

  /// Starts the daemon, or replaces one from before an upgrade, which a front cannot talk to.
  func startPresentDaemon(withSync: Bool) throws {
    _ = try bus.state(of: nil)
    do {
      try bus.wait(.frontService, "SetActive", [.bool(true), .bool(withSync)])
    } catch  where [.unknownObject, .unknownMethod].contains(error.name) {
      try end(Endpoint.appearance.name)
      _ = try bus.state(of: nil)
    }
  }

  /// Running apps get the portal's own values again. The daemon answers once it has put the
  /// desktop's setting back, which is the only reason to start it.
  func switchFrontOff(withSync: Bool, startingDaemon: Bool) throws {
    if startingDaemon { _ = try? bus.state(of: nil) }
    do {
      try bus.wait(.frontService, "SetActive", [.bool(false), .bool(withSync)], autoStart: false)
    } catch  where error.name == .failed || error.name == .noReply {
      throw error
    } catch {
      // No daemon of this release is running, so nothing is left to switch off.
    }
  }

  func restartPortal(orStartIt: Bool) throws {
    let old = bus.processID(of: Endpoint.portal.name)
    if hasPortalUnit {
      // Otherwise a few restarts in a row would reach the unit's limit.
      try? systemctl("reset-failed", FrontSetup.unit)
      // Not a stop and a start: if the bus is waiting for the unit, it would not ask for it again.
      // With no desktop, a portal that is still starting waits minutes for its backends.
      try systemctl("try-restart", FrontSetup.unit, waiting: old != nil || orStartIt)
    }
    if bus.processID(of: Endpoint.portal.name) == old { try end(Endpoint.portal.name) }
    if old != nil || orStartIt { try startPortal() }
  }

  /// Returns whether the front has come to apply the daemon's overrides.
  func awaitFront() -> Bool { bus.awaitFront(atMost: .seconds(10)) }

  /// A front whose portal is not on the bus yet can be neither switched off nor ended.
  func awaitStartingFront() {
    let hasStarted = CrashRecord(Folders(environment))?.hasUnfinishedStart == true
    guard hasStarted, !isPortalRunning, canStartPortal else { return }
    try? startPortal()
    _ = awaitFront()
  }

  /// Joins a start that is under way.
  private func startPortal() throws {
    let name = Value.string(Endpoint.portal.name.description)
    do {
      try bus.wait(.bus, "StartServiceByName", [name, .uint32(0)], timeout: Self.patience)
    } catch {
      throw InputError("the portal did not start: \(error)")
    }
  }

  private func end(_ name: BusName) throws {
    guard let pid = bus.processID(of: name) else { return }
    kill(pid, SIGTERM)
    guard wait(until: { bus.processID(of: name) != pid }) else {
      throw InputError("\(name) (process \(pid)) does not stop; log out and in again")
    }
  }

  private func wait(until isDone: () -> Bool) -> Bool {
    let deadline = EventLoop.now + .seconds(10)
    while !isDone() {
      guard EventLoop.now < deadline else { return false }
      bus.loop.run(atMost: .milliseconds(20)) { false }
    }
    return true
  }

  private func state(ofUnitFile unit: String) -> String? {
    hasSystemd ? try? bus.wait(.systemd, "GetUnitFileState", [.string(unit)]).first?.string : nil
  }

  private func systemctl(_ verb: String, _ unit: String, waiting: Bool = true) throws {
    let command = ["systemctl", "--user", verb, unit] + (waiting ? [] : ["--no-block"])
    let result = try Process.output(
      of: command, environment: environment, limit: Self.patience)
    guard result?.status == .exited(0) else {
      throw InputError("cannot \(verb) \(unit): \(result?.text.trimmed ?? "it timed out")")
    }
  }
}

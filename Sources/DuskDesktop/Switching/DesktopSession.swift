import DBus
import DuskBus
import Linux

/// What a desktop's settings are read and written with. Everything here waits.
package final class DesktopSession {
  /// For one of the desktop's programs. It may be slow, as on a busy disk, and a write that is given up
  /// on stays undone until the next switch.
  static let patience = Duration.seconds(40)

  package let folders: Folders
  package let themes: Themes
  /// The commands inherit it, so that none of them is still at work when the lock is next taken.
  var lock: Descriptor?
  private(set) lazy var gsettings: GSettings = {
    // GIO finds its backend and the desktop's defaults by the variables of the process, once.
    if ownsProcess { environment.export() }
    return GSettings()
  }()
  private(set) lazy var bus: Connection? = {
    let bus = try? Connection.sessionBus(in: ownEnvironment, loop: EventLoop())
    return bus?.hasOwner(Endpoint.bus.name.description) == nil ? nil : bus
  }()
  /// The user manager has the display's variables even if we were started before it, or from a
  /// console.
  private(set) lazy var environment = ownEnvironment.adding(
    (bus?.managerEnvironment?.variables ?? [:]).filter { $0.key != "PATH" })
  /// With the variables of the display that this process is on, or else the user manager.
  package var display: Environment {
    ownEnvironment.hasDesktop && !isService ? ownEnvironment : environment
  }
  /// The one that runs on that display.
  package var desktop: any Desktop { desktop(DesktopFacts(in: display)) }
  private let isService: Bool
  private let ownsProcess: Bool
  private let ownEnvironment: Environment

  /// A service may have outlasted the session that it was started in.
  package init(_ environment: Environment, isService: Bool = false, ownsProcess: Bool = false) {
    (self.isService, self.ownsProcess) = (isService, ownsProcess)
    ownEnvironment = environment
    folders = environment.folders
    themes = Themes(folders: folders)
  }

  func isRunning(_ service: BusName) -> Bool { bus?.hasOwner(service.description) == true }

  /// Returns what it printed.
  @discardableResult
  func run(_ command: [String], in other: Environment? = nil) throws -> String {
    let environment = other ?? environment
    guard environment.path(of: command[0]) != nil else {
      throw InputError("\(command[0]) is not installed")
    }
    let result = try Process.output(
      of: command, environment: environment, limit: Self.patience, inheriting: lock)
    guard let result else {
      throw InputError("\(command[0]) was ended after \(Self.patience.components.seconds) s")
    }
    guard result.status == .exited(0) else {
      let complaint = (result.text + "\n" + result.errors).parts("\n").last.map {
        ": " + $0.trimmed.printable.prefix(200)
      }
      throw InputError("\(command[0]) \(result.status)\(complaint ?? "")")
    }
    return result.text
  }

  /// For what another process stores a moment after it has answered. Whoever calls this judges the
  /// result afterwards.
  @discardableResult
  func wait(until isDone: () throws -> Bool) rethrows -> Bool {
    try EventLoop().keepAsking(atMost: .seconds(3), until: isDone)
  }
}

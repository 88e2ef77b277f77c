import DBus
import DuskBus
import Posix
import Text
import XDG

/// What a desktop's settings are read and written with. Everything here waits, so the daemon uses
/// it off the loop.
package final class DesktopSession {
  private static let commandTimeout = Duration.seconds(10)

  package let folders: Folders
  package let themes: Themes
  /// The commands inherit it, so that none of them is still at work when the lock is next taken.
  var lock: Descriptor?
  private(set) lazy var gsettings = GSettings(in: self)
  private(set) lazy var bus: Connection? = {
    let bus = try? Connection.sessionBus(in: ownEnvironment, loop: EventLoop())
    return bus?.hasOwner(Endpoint.bus.name.description) == nil ? nil : bus
  }()
  /// The user manager has the display's variables even if we were started before it, or from a
  /// console.
  private(set) lazy var environment = ownEnvironment.adding(
    (bus?.managerEnvironment?.variables ?? [:]).filter { $0.key != "PATH" })
  private let ownEnvironment: Environment

  package init(_ environment: Environment) {
    ownEnvironment = environment
    folders = Folders(environment)
    themes = Themes(folders)
  }

  func isRunning(_ service: Endpoint) -> Bool { bus?.hasOwner(service.name.description) == true }

  /// Returns what it printed.
  @discardableResult
  func run(_ command: [String]) throws -> String {
    guard environment.path(of: command[0]) != nil else {
      throw InputError("\(command[0]) is not installed")
    }
    let result = try Process.output(
      of: command, environment: environment, limit: Self.commandTimeout, inheriting: lock)
    guard let result else {
      throw InputError("\(command[0]) was ended after \(Self.commandTimeout.components.seconds) s")
    }
    guard result.status == .exited(0) else {
      let complaint = result.text.parts("\n").last.map { ": " + $0.trimmed.printable.prefix(200) }
      throw InputError("\(command[0]) \(result.status)\(complaint ?? "")")
    }
    return result.text
  }

  /// For what another process stores a moment after it has answered. Whoever calls this judges the
  /// result afterwards.
  func wait(until isDone: () throws -> Bool) rethrows {
    let (loop, deadline) = (EventLoop(), EventLoop.now + .seconds(3))
    while try !isDone(), EventLoop.now < deadline { loop.run(atMost: .milliseconds(10)) { false } }
  }
}

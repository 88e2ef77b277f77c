import DBus
import DuskCore
import DuskDesktop
import Linux

/// Follows the look of a desktop that tells the portal nothing.
final class SettingsWatcher {
  let desktop: any Desktop
  /// Nil until the first reading has ended, and empty if that has failed.
  private(set) var look: Look?

  private let environment: Environment
  private let background: Background
  private let readings = OneAtATime()
  private let onReading: () -> Void
  private var subscriptions: [Subscription] = []
  private var file: PathWatcher?

  /// Nil for a desktop that does tell the portal.
  init?(
    of desktop: any Desktop, on connection: Connection, environment: Environment,
    background: Background, onReading: @escaping () -> Void
  ) {
    guard let notice = desktop.changeNotice else { return nil }
    self.desktop = desktop
    self.environment = environment
    self.background = background
    self.onReading = onReading
    switch notice {
    case .signal(let source, let members, let filter):
      subscriptions = members.map {
        connection.subscribe(source, $0, filter: filter) { [unowned self] _, _ in read() }
      }
    case .file(let name):
      do {
        file = try PathWatcher(["\(Folders(environment).config)/\(name)"], on: connection.loop) {
          [unowned self] in read()
        }
      } catch {
        Log.warning("\(error), so a change in \(desktop.title)'s settings will go unnoticed")
      }
    }
    read()
  }

  private func read() { readings.run { [unowned self] done in read(then: done) } }

  private func read(then done: @escaping () -> Void) {
    background.run { [desktop, environment] in
      defer { Process.releaseFreeMemory() }
      return try? desktop.read(in: DesktopSession(environment))
    } then: { [weak self] in
      guard let self else { return }
      look = $0 ?? look ?? [:]
      onReading()
      done()
    }
  }
}

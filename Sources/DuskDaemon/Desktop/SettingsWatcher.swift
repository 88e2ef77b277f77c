import DBus
import DuskBus
import DuskCore
import Linux

/// Follows the look of a desktop that tells the portal nothing.
final class SettingsWatcher {
  let desktop: DesktopFacts
  /// Nil until the first reading has ended, and empty if that has failed.
  private(set) var look: [Role: String]?

  private let workers: DesktopWorkers
  private let readings = OneAtATime()
  private let onReading: () -> Void
  private var subscriptions: [Subscription] = []
  private var file: PathWatcher?

  /// Nil for a desktop that does tell the portal.
  init?(
    of desktop: DesktopFacts, on connection: Connection, environment: Environment,
    workers: DesktopWorkers, onReading: @escaping () -> Void
  ) {
    guard let notice = desktop.changeNotice else { return nil }
    self.desktop = desktop
    self.workers = workers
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
    workers.run(DesktopJobs.readLook, desktop) { [weak self] names in
      guard let self else { return }
      look = names?.isEmpty == false ? names : look ?? [:]
      onReading()
      done()
    }
  }
}

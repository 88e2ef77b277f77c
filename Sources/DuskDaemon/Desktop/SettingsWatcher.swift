import DBus
import DuskBus
import DuskCore
import Linux

/// Follows the look of a desktop that tells the portal nothing.
final class SettingsWatcher {
  let desktop: DesktopFacts
  /// Nil until the first reading has ended, and empty if that has failed.
  private(set) var look: [Role: String]?

  private let context: Context
  private let readings = OneAtATime()
  private let onReading: () -> Void
  private var subscriptions: [Subscription] = []
  private var file: PathWatcher?

  /// Nil for a desktop that does tell the portal.
  init?(_ context: Context, of desktop: DesktopFacts, onReading: @escaping () -> Void) {
    self.context = context
    guard let notice = desktop.changeNotice else { return nil }
    self.desktop = desktop
    self.onReading = onReading
    switch notice {
    case .signal(let source, let members, let filter):
      subscriptions = members.map {
        context.connection.subscribe(source, $0, filter: filter) { [unowned self] _, _ in read() }
      }
    case .file(let name):
      do {
        file = try PathWatcher(["\(context.folders.config)/\(name)"], on: context.loop) {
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
    context.workers.run(DesktopJobs.readLook, desktop) { [weak self] names in
      guard let self else { return }
      look = names?.isEmpty == false ? names : look ?? [:]
      onReading()
      done()
    }
  }
}

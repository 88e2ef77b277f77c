import DuskCore
import Linux
import Synchronization

/// The main actor's end of a `BusThread`, which stops when this is released.
@MainActor
final class Channel {
  /// At most one main-actor job is outstanding, since under a foreign loop it never runs.
  private final class WakeUp: Sendable {
    let isPending = Atomic(false)
  }

  let app: AppID
  let commands: Mailbox<BusThread.Command>
  let events: Mailbox<BusThread.Event>
  var onEvent: () -> Void = {}

  init(_ appID: String, _ environment: Environment) throws(AppearanceError) {
    do { app = try AppID(appID) } catch { throw AppearanceError(.invalidAppID, error.description) }
    do {
      (commands, events) = (try Mailbox(), try Mailbox())
      let wakeUp = WakeUp()
      try BusThread.start(app: app, environment: environment, commands: commands) {
        [events, weak self] event in
        events.post(event)
        guard !wakeUp.isPending.exchange(true, ordering: .sequentiallyConsistent) else { return }
        Task { @MainActor [weak self] in
          wakeUp.isPending.store(false, ordering: .sequentiallyConsistent)
          self?.onEvent()
        }
      }
    } catch {
      throw AppearanceError(.failed, error.description)
    }
  }

  deinit { commands.post(.stop) }
}

import DuskCore
import Linux

/// The main actor's end of a `BusThread`, which stops when this is released.
@MainActor
final class Channel {
  let app: AppID
  let commands: Mailbox<BusThread.Command>
  let events: Mailbox<BusThread.Event>
  var onEvent: () -> Void = {}

  init(_ appID: String, _ environment: Environment) throws(AppearanceError) {
    do { app = try AppID(appID) } catch { throw AppearanceError(.invalidAppID, error.description) }
    do {
      (commands, events) = (try Mailbox(), try Mailbox())
      // At most one main-actor job is outstanding, since under a foreign loop it never runs.
      let isJobDue = Shared(false)
      let report: @Sendable (BusThread.Event) -> Void = { [events, weak self] event in
        events.post(event)
        guard !isJobDue.withLock({ exchange(&$0, with: true) }) else { return }
        Task { @MainActor [weak self] in
          isJobDue.withLock { $0 = false }
          self?.onEvent()
        }
      }
      try startThread { [app, commands] in BusThread(environment, report).run(app, commands) }
    } catch {
      throw AppearanceError(.failed, error.description)
    }
  }

  deinit { commands.post(.stop) }
}

import DBus
import DuskCore

/// All that a picker shows, kept up to date across restarts of the daemon.
package final class PickerClient {
  package private(set) var aliases = Aliases()
  package private(set) var running: [AppID: Verdict] = [:]
  package private(set) var status: DaemonStatus?

  private var storedModes: [AppID: Mode] = [:]
  private var client: AppearanceClient?
  private var arrivals: Arrivals?
  private var modesQuestion: StandingQuestion?
  private var statusQuestion: StandingQuestion?
  private var appQuestions: [StandingQuestion] = []

  package init(on connection: Connection, onChange: @escaping () -> Void) {
    var wasRunning = false
    let client = AppearanceClient(on: connection, app: nil) { [unowned self] state in
      if state != nil, !wasRunning { lookForApps() }
      wasRunning = state != nil
      modesQuestion?.ask()
      statusQuestion?.ask()
    }
    self.client = client
    arrivals = Arrivals(on: connection) { [unowned self] in lookForApps() }
    client.onSignal = { [unowned self] in modesQuestion?.ask() }
    func question(_ request: Request, store: @escaping ([Value]) -> Void) -> StandingQuestion {
      StandingQuestion(request, through: client) { reply in
        store((try? reply.get()) ?? [])
        onChange()
      }
    }
    modesQuestion = question(.list) { [unowned self] in storedModes = Request.overrides(in: $0) }
    statusQuestion = question(.status) { [unowned self] in status = DaemonStatus(reply: $0) }
    appQuestions = [
      question(.aliases) { [unowned self] in aliases = Request.aliases(in: $0) },
      question(.lastSeenApps) { [unowned self] reply in
        running = RunningApp.list(in: reply).verdicts
      },
    ]
  }

  /// By main id, as `running` is.
  package var modes: [AppID: Mode] { aliases.merging(storedModes) }

  /// The session's; nil while the daemon is away.
  package var state: State? { client?.state }

  /// Whatever becomes of it, `onChange` runs afterwards, so that a control can go back.
  package func send(_ request: Request, completion: @escaping (BusError?) -> Void) {
    client?.send(request) { [weak self] reply in
      self?.modesQuestion?.ask()
      // The change may have shown how far an app obeys.
      self?.lookForApps()
      if case .failure(let error) = reply { completion(error) } else { completion(nil) }
    }
  }

  package func lookForApps() {
    statusQuestion?.ask()
    for question in appQuestions { question.ask() }
  }
}

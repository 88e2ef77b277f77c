import DBus
import DuskCore

/// All that a picker shows, kept up to date across restarts of the daemon.
package final class PickerClient {
  package private(set) var aliases = Aliases()
  package private(set) var running: [AppID: Verdict] = [:]
  package private(set) var status: DaemonStatus?

  private var storedModes: [AppID: Mode] = [:]
  private var storedInversions: [AppID: Inversion] = [:]
  private var client: AppearanceClient?
  private var arrivals: Arrivals?
  private var choiceQuestions: [StandingQuestion] = []
  private var statusQuestion: StandingQuestion?
  private var appQuestions: [StandingQuestion] = []

  package init(on connection: Connection, onChange: @escaping () -> Void) {
    var wasRunning = false
    let client = AppearanceClient(on: connection, app: nil) { [unowned self] state in
      if state != nil, !wasRunning { lookForApps() }
      wasRunning = state != nil
      askForChoices()
      statusQuestion?.ask()
    }
    self.client = client
    arrivals = Arrivals(on: connection) { [unowned self] in lookForApps() }
    client.onSignal = { [unowned self] in askForChoices() }
    func question(_ request: Request, store: @escaping ([Value]) -> Void) -> StandingQuestion {
      StandingQuestion(request, through: client) { reply in
        store((try? reply.get()) ?? [])
        onChange()
      }
    }
    choiceQuestions = [
      question(.list) { [unowned self] in storedModes = Request.choices(in: $0) },
      question(.inversions) { [unowned self] in storedInversions = Request.choices(in: $0) },
    ]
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
  package var inversions: [AppID: Inversion] { aliases.merging(storedInversions) }

  /// The session's; nil while the daemon is away.
  package var state: State? { client?.state }

  /// What a click on a mode means: under a schedule, the session's lasts until the next switch.
  package func request(choosing mode: Mode, for app: AppID?) -> Request {
    let isHeld = app == nil && mode != .follow && status?.hasSchedule == true
    return isHeld ? .set(mode, until: nil) : .set(mode, for: app)
  }

  /// Whatever becomes of it, `onChange` runs afterwards, so that a control can go back.
  package func send(_ request: Request, completion: @escaping (BusError?) -> Void) {
    client?.send(request) { [weak self] reply in
      self?.askForChoices()
      // The change may have shown how far an app obeys.
      self?.lookForApps()
      if case .failure(let error) = reply { completion(error) } else { completion(nil) }
    }
  }

  private func askForChoices() { for question in choiceQuestions { question.ask() } }

  package func lookForApps() {
    statusQuestion?.ask()
    for question in appQuestions { question.ask() }
  }
}

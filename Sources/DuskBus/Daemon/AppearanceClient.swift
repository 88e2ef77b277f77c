import DBus
import DuskCore
import Linux

/// Follows the state of one app, or of the session, across restarts of the daemon.
///
/// It activates the daemon once. After losing it, it waits for the name, so that a stop or a
/// logout holds.
package final class AppearanceClient {
  /// Nil while the daemon is away.
  package private(set) var state: State?
  /// Runs for every `Changed` of the daemon that reaches this connection. A client of the session
  /// hears all scopes.
  package var onSignal: () -> Void = {}

  let connection: Connection
  private let app: AppID?
  private let onChange: (State?) -> Void
  private var daemonOwner: NameOwner?
  private var changes: Subscription?
  private var stateQuestion: StandingQuestion?
  private var hasReported = false
  /// Requests made before the bus has said whether the daemon is there.
  private var earlyRequests: [() -> Void]? = []

  /// `onChange` runs for the first state or absence, and then for each change.
  package init(on connection: Connection, app: AppID?, onChange: @escaping (State?) -> Void) {
    self.connection = connection
    self.app = app
    self.onChange = onChange
    stateQuestion = StandingQuestion(.state(of: app), through: self) { [unowned self] in
      received($0)
    }
    changes = connection.subscribe(
      .appearance, "Changed", filter: app.map { ("arg0path", scope(of: $0)) }
    ) {
      [unowned self] sender, arguments in
      guard sender == daemon, arguments.count == 2 else { return }
      changed(arguments[0].string, State(arguments[1]))
      onSignal()
    }
    daemonOwner = NameOwner(of: Endpoint.appearance.name, on: connection, starting: true) {
      [unowned self] owner in
      let requests = earlyRequests ?? []
      earlyRequests = nil
      if owner == nil { publish(nil) } else { stateQuestion?.ask() }
      for request in requests { request() }
    }
  }

  private var daemon: BusName? { daemonOwner?.current }

  package func send(_ request: Request, completion: @escaping (Reply) -> Void) {
    guard earlyRequests == nil else {
      earlyRequests?.append { [unowned self] in send(request, completion: completion) }
      return
    }
    guard let daemon else { return completion(.failure(.noDaemon)) }
    connection.call(request.target.at(daemon), request.member, request.arguments) { reply in
      if case .failure(let error) = reply, error.name == .serviceUnknown {
        return completion(.failure(.noDaemon))
      }
      completion(reply)
    }
  }

  /// Completes once the mode is stored and `state` is up to date.
  package func set(_ mode: Mode, completion: @escaping (BusError?) -> Void) {
    send(.set(mode, for: app)) { [weak self] reply in
      self?.stateQuestion?.ask {
        if case .failure(let error) = reply { completion(error) } else { completion(nil) }
      }
    }
  }

  /// Signals and replies come in the order in which the daemon sent them, so the last is right.
  private func changed(_ changedScope: String?, _ new: State?) {
    guard var new else { return }
    if changedScope == scope(of: app) {
      publish(new)
    } else if changedScope == scope(of: nil) {
      if state?.appOverride == .follow, state?.inversion == .never {
        new.appOverride = .follow
        publish(new)
      } else {
        stateQuestion?.ask()
      }
    }
  }

  private func received(_ reply: Reply) {
    if let new = State(try? reply.get().first) {
      publish(new)
    } else if !hasReported {
      publish(nil)
    }
  }

  private func publish(_ new: State?) {
    guard !hasReported || new != state else { return }
    hasReported = true
    state = new
    onChange(new)
  }
}

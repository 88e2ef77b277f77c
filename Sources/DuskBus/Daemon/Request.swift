import DBus
import DuskCore

/// A call to the daemon. A nil app means the session.
package struct Request {
  package let target: Endpoint
  package let member: MemberName
  package let arguments: [Value]

  /// The `duskctl` command that says why a toggle, which the daemon has made, may not show.
  package static let adviceCommand = "__advise"

  private static let interface = Value.string(Endpoint.appearance.interface.description)

  private init(_ member: MemberName, _ arguments: [Value], at target: Endpoint = .appearance) {
    self.target = target
    self.member = member
    self.arguments = arguments
  }

  package static func state(of app: AppID?) -> Request {
    app.map { Request("GetAppState", [.string($0.description)]) }
      ?? Request("GetAll", [interface], at: Endpoint.appearance.properties)
  }

  package static func set(_ mode: Mode, for app: AppID?) -> Request {
    let mode = Value.string(mode.rawValue)
    return app.map { Request("SetAppOverride", [.string($0.description), mode]) }
      ?? Request(
        "Set", [interface, .string(StateKey.override.name), .variant(mode)],
        at: Endpoint.appearance.properties)
  }

  /// A nil time stands for the schedule's next switch.
  package static func set(_ mode: Mode, until time: UnixTime?) -> Request {
    Request("SetOverrideUntil", [.string(mode.rawValue), StateKey.microseconds(time)])
  }

  package static func toggle(_ app: AppID?) -> Request {
    app.map { Request("ToggleApp", [.string($0.description)]) } ?? Request("Toggle", [])
  }

  /// For nil, the daemon looks at the app's window, and replies with the inversion that it chose.
  package static func invert(_ app: AppID, _ inversion: Inversion?) -> Request {
    inversion.map { Request("SetAppInversion", [.string("\(app)"), .string($0.rawValue)]) }
      ?? Request("Invert", [.string("\(app)")], at: .inspection)
  }

  package static var inversions: Request { Request("ListInversions", [], at: .inspection) }

  package static func appID(of pid: UInt32) -> Request { Request("GetAppID", [.uint32(pid)]) }

  package static var list: Request { Request("ListAppOverrides", []) }

  package static var status: Request { Request("GetStatus", [], at: .inspection) }

  package static var aliases: Request { Request("ListAliases", [], at: .inspection) }

  /// Whether the front applies the overrides.
  package static func setFrontActive(_ isActive: Bool) -> Request {
    Request("SetActive", [.bool(isActive)], at: .frontService)
  }

  /// `duskctl enable` or `disable` has been run. The reply comes once the desktop has followed.
  package static func setEnabled(_ isEnabled: Bool) -> Request {
    Request("SetEnabled", [.bool(isEnabled)], at: .inspection)
  }

  /// Gives the status, once the desktop has been switched.
  package static var awaitDesktop: Request { Request("AwaitDesktop", [], at: .inspection) }

  /// No app is pictured for this.
  static var lastSeenApps: Request { Request("ListRunningApps", []) }

  /// Those of `wanted` are found even if they run without the bus, as xterm does.
  static func runningApps(including wanted: Set<AppID>, andOthers: Bool = true) -> Request {
    Request(
      "DescribeApps", [.strings(wanted.map(\.description)), .bool(andOthers)], at: .inspection)
  }

  package static func aliases(in reply: [Value]) -> Aliases {
    var aliases = Aliases()
    for (alias, main) in reply.first?.pairs ?? [] {
      guard let alias = try? AppID(alias), let main = try? AppID(main.string ?? "") else {
        continue
      }
      aliases.add(alias, for: main)
    }
    return aliases
  }

  /// Reads the reply to `list`, or to `inversions`.
  package static func choices<Choice: RawRepresentable<String>>(in reply: [Value]) -> [AppID:
    Choice]
  {
    var choices: [AppID: Choice] = [:]
    for (id, word) in reply.first?.pairs ?? [] {
      if let app = try? AppID(id) { choices[app] = Choice(rawValue: word.string ?? "") }
    }
    return choices
  }
}

extension BusError {
  package static let noDaemon = BusError(
    .serviceUnknown,
    "duskd is not running. Start it with 'systemctl --user start duskd', or run 'duskd'")

  package static let otherRelease = BusError(
    .unknownMethod,
    "the running duskd is of another release. Run 'systemctl --user restart duskd', and log in again"
  )
}

extension Connection {
  /// One call for a short-lived command. It activates the daemon, and waits for the reply.
  @discardableResult
  package func ask(_ request: Request, timeout: Duration = defaultTimeout) throws(BusError)
    -> [Value]
  {
    do {
      return try wait(request.target, request.member, request.arguments, timeout: timeout)
    } catch {
      if [.serviceUnknown, .nameHasNoOwner].contains(error.name) { throw .noDaemon }
      if error.meansNoSuchMember, request.target.path == .private { throw .otherRelease }
      let isActivation = ["org.freedesktop.DBus.Error.Spawn.", "org.freedesktop.systemd1."]
        .contains(where: error.name.description.hasPrefix)
      throw isActivation ? BusError(error.name, "\(BusError.noDaemon) (\(error))") : error
    }
  }

  package func state(of app: AppID?, timeout: Duration = defaultTimeout) throws(BusError) -> State {
    guard let state = State(try ask(.state(of: app), timeout: timeout).first) else {
      throw BusError(.failed, "\(Endpoint.appearance.name) gave no scheme; is it really duskd?")
    }
    return state
  }

  /// Nil if the daemon is not running, or does not say. It is not started.
  package var daemonStatus: DaemonStatus? {
    askIfRunning(.status).flatMap(DaemonStatus.init(reply:))
  }

  /// Whether a daemon runs that does not know this release's private names.
  package var hasDaemonOfOtherRelease: Bool {
    do {
      try wait(.inspection, Request.status.member, timeout: .seconds(2), autoStart: false)
      return false
    } catch {
      return error.meansNoSuchMember
    }
  }

  package var aliases: Aliases { Request.aliases(in: askIfRunning(.aliases) ?? []) }

  package func overrides() throws(BusError) -> [AppID: Mode] { Request.choices(in: try ask(.list)) }

  package func inversions() throws(BusError) -> [AppID: Inversion] {
    Request.choices(in: try ask(.inversions))
  }

  /// By their main ids.
  package func runningApps(including wanted: Set<AppID>) throws(BusError) -> [RunningApp] {
    // It may have to look at every process.
    RunningApp.list(in: try ask(.runningApps(including: wanted), timeout: .seconds(10)))
  }

  /// Under whichever of its ids. Nil if it is not running, and nothing is known of it.
  package func description(of app: AppID) -> RunningApp? {
    let request = Request.runningApps(including: [app], andOthers: false)
    return RunningApp.list(in: askIfRunning(request, timeout: .seconds(10)) ?? []).first
  }

  package func askIfRunning(_ request: Request, timeout: Duration = .seconds(2)) -> [Value]? {
    try? wait(request.target, request.member, request.arguments, timeout: timeout, autoStart: false)
  }
}
